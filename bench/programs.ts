// The programs that a run starts.
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { record } from './run.ts';
import type { Bench } from './run.ts';

export const root = join(import.meta.dirname, '..');

export function built(name: 'pqwrap' | 'bench_races' | 'bench_spawn'): string {
  return join(root, 'build/bin', name);
}

const exiting = new AbortController();
process.once('exit', () => exiting.abort());

/** Resolves to its standard output. */
export async function execute(program: string, args: string[], cwd?: string): Promise<string> {
  const options = { cwd, maxBuffer: Infinity, signal: exiting.signal };
  return (await promisify(execFile)(program, args, options)).stdout;
}

export async function inFolder(bench: Bench, work: (folder: string) => Promise<void>) {
  const folder = mkdtempSync(join(bench.scratch, 'part-'));
  await work(folder);
  rmSync(folder, { recursive: true });
}

/** Runs one of the races of bench/native. */
export function nativeRace(bench: Bench, name: string, count: number): Promise<void> {
  bench.progress(`C++: ${name}`, 0);
  return inFolder(bench, async (folder) => {
    const output = await execute(built('bench_races'), [name, String(count), folder]);
    const samples = JSON.parse(output) as Record<string, number[]>;
    for (const [series, values] of Object.entries(samples)) record(bench, series, values);
  });
}
