// Counts the syncs of sync-trips.ts, and those on its JavaScript thread, from outside.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execute, inFolder } from '../programs.ts';
import { record } from '../run.ts';
import type { Bench } from '../run.ts';

export interface Span {
  name: string;
  syncs: number;
  onMainThread: number;
}

/** A span starts where the program's main thread tries to access `span NAME`. */
export function spansOf(trace: string): Span[] {
  const spans: Span[] = [];
  let mainThread;
  for (const line of trace.split('\n')) {
    const [, thread, call = ''] = /^(\d+) +(.*)/.exec(line) ?? [];
    const name = /\/span (\w+)"/.exec(call)?.[1];
    const span = spans.at(-1);
    if (name !== undefined) {
      mainThread = thread;
      spans.push({ name, syncs: 0, onMainThread: 0 });
    } else if (span && /^f(data)?sync\(/.test(call)) {
      span.syncs++;
      if (thread === mainThread) span.onMainThread++;
    }
  }
  return spans.filter(({ name }) => name !== 'idle');
}

export async function syncs(bench: Bench): Promise<void> {
  bench.progress('syncs', 0);
  if (spawnSync('strace', ['-o', '/dev/null', 'true']).status !== 0) {
    bench.run.skipped.push('syncs: strace is not on the PATH, or may not trace');
    return;
  }
  await inFolder(bench, async (folder) => {
    const trace = join(folder, 'trace');
    const flags = ['-f', '--seccomp-bpf', '-s', '4096', '-e', 'trace=fsync,fdatasync,/access'];
    const trips = [join(import.meta.dirname, 'sync-trips.ts'), folder, `${bench.run.plan.scale}`];
    await execute('strace', [...flags, '-o', trace, process.execPath, ...trips]);
    for (const { name, syncs, onMainThread } of spansOf(readFileSync(trace, 'utf8'))) {
      record(bench, `syncs/${name}/count`, syncs);
      record(bench, `syncs/${name}/main-thread/count`, onMainThread);
    }
  });
}
