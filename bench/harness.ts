// What surrounds every run: a scratch folder, a line of progress, and a watchdog.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './programs.ts';
import type { Bench, Plan, Run } from './run.ts';

// No step is silent for nearly this long. It only keeps a lost message from hanging the run.
const patienceMinutes = 10;

/** On a terminal one line is rewritten. Elsewhere each step gets a line. */
function showProgress(start: number): Bench['progress'] {
  let shown = '';
  const watchdog = setTimeout(() => {
    throw new Error(`nothing has happened for ${patienceMinutes} minutes`);
  }, patienceMinutes * 60_000).unref();
  return (step, fraction) => {
    watchdog.refresh();
    const { isTTY } = process.stderr;
    const line = isTTY && fraction > 0 ? `${step} ${Math.floor(100 * fraction)}%` : step;
    if (line === shown) return;
    shown = line;
    const seconds = ((performance.now() - start) / 1000).toFixed(0).padStart(3);
    process.stderr.write(isTTY ? `\r\x1b[K${seconds} s  ${line}` : `${seconds} s  ${line}\n`);
  };
}

/** Beside the build, since the system's temporary folder may be in memory, where a commit is free. */
function makeScratch(): string {
  const scratch = mkdtempSync(join(root, 'build/scratch-'));
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  process.env.TMPDIR = scratch;
  return scratch;
}

/** `factsOf` is given the scratch folder, before any work. */
export async function runBench(
  plan: Plan,
  factsOf: (scratch: string) => Promise<Run['facts']>,
  work: (bench: Bench) => Promise<void>,
): Promise<Run> {
  const start = performance.now();
  const scratch = makeScratch();
  const facts = await factsOf(scratch);
  const run: Run = { format: 1, plan, facts, skipped: [], samples: {} };
  try {
    await work({ run, scratch, progress: showProgress(start) });
  } finally {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
  facts.Duration = `${Math.round((performance.now() - start) / 1000)} s`;
  return run;
}
