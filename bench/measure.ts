// Runs the chosen parts, one after another.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { images } from './live/images.ts';
import { withClients } from './live/index.ts';
import { messages } from './live/messages.ts';
import { stress } from './live/stress.ts';
import { machineFacts } from './machine.ts';
import type { Part } from './options.ts';
import { commands } from './peers/commands.ts';
import { libsignal, node } from './peers/node.ts';
import { traffic } from './peers/traffic.ts';
import { nativeRace, root } from './programs.ts';
import type { Bench, Plan, Run } from './run.ts';

const live = { messages, images, stress };

const others = {
  async cpp(bench: Bench) {
    const { rounds } = bench.run.plan;
    for (const name of ['memory', 'bulk', 'durable']) await nativeRace(bench, name, rounds);
  },
  node,
  libsignal,
  traffic,
  async scale(bench: Bench) {
    const { scale } = bench.run.plan;
    for (const name of ['messages', 'contacts']) await nativeRace(bench, name, scale);
  },
  // Last, since the disk may stay busy after it.
  commands,
} satisfies Record<Exclude<Part, keyof typeof live>, (bench: Bench) => unknown>;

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

export async function measure(plan: Plan, only: readonly Part[]): Promise<Run> {
  const start = performance.now();
  const scratch = makeScratch();
  const facts = await machineFacts(scratch);
  const run: Run = { format: 1, plan, facts, skipped: [], samples: {} };
  const bench = { run, scratch, progress: showProgress(start) };
  const chosen = <Work>(table: Record<string, Work>) =>
    Object.entries(table).flatMap(([part, work]) => (only.includes(part as Part) ? [work] : []));
  try {
    if (chosen(live).length > 0) await withClients(bench, chosen(live));
    for (const work of chosen<(bench: Bench) => unknown>(others)) await work(bench);
  } finally {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
  facts.Duration = `${Math.round((performance.now() - start) / 1000)} s`;
  return run;
}
