// Runs the chosen parts, one after another.
import { runBench } from './harness.ts';
import { images } from './live/images.ts';
import { withClients } from './live/index.ts';
import { messages } from './live/messages.ts';
import { stress } from './live/stress.ts';
import { machineFacts } from './machine.ts';
import type { Part } from './options.ts';
import { commands } from './peers/commands.ts';
import { homes, paste } from './peers/crowds.ts';
import { libsignal, node } from './peers/node.ts';
import { syncs } from './peers/syncs.ts';
import { traffic } from './peers/traffic.ts';
import { nativeRace } from './programs.ts';
import type { Bench, Plan, Run } from './run.ts';

const live = { messages, images, stress };

const others = {
  async cpp(bench: Bench) {
    const { rounds } = bench.run.plan;
    for (const name of ['memory', 'bulk', 'durable']) await nativeRace(bench, name, rounds);
    await nativeRace(bench, 'unlock', rounds / 20);
  },
  node,
  libsignal,
  traffic,
  syncs,
  async scale(bench: Bench) {
    const { scale } = bench.run.plan;
    for (const name of ['messages', 'contacts', 'layer']) await nativeRace(bench, name, scale);
    await homes(bench);
    await paste(bench);
  },
  // Last, since the disk may stay busy after it.
  commands,
} satisfies Record<Exclude<Part, keyof typeof live>, (bench: Bench) => unknown>;

export function measure(plan: Plan, only: readonly Part[]): Promise<Run> {
  const chosen = <Work>(table: Record<string, Work>) =>
    Object.entries(table).flatMap(([part, work]) => (only.includes(part as Part) ? [work] : []));
  return runBench(plan, machineFacts, async (bench) => {
    if (chosen(live).length > 0) await withClients(bench, chosen(live));
    for (const work of chosen<(bench: Bench) => unknown>(others)) await work(bench);
  });
}
