// The study's three experiments between instances of Signal Desktop's own code.
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadBuild } from '../../testbed/signal-desktop/driver/build.ts';
import { findCheckout, versionsOf } from '../../testbed/signal-desktop/driver/checkout.ts';
import { Stage } from '../../testbed/signal-desktop/driver/stage.ts';
import { runBench } from '../harness.ts';
import { systemFacts } from '../machine.ts';
import { root } from '../programs.ts';
import { interleave, shuffled } from '../race.ts';
import { imageSizes, record, steadyRate } from '../run.ts';
import type { Bench, Plan, Run } from '../run.ts';
import { DesktopPair } from './pair.ts';
import { desktopLayers } from './plans.ts';

// Lets the sender finish its bookkeeping and its transcript before the next message is timed.
const pauseMs = 60;

async function messages(bench: Bench, pairs: DesktopPair[]): Promise<void> {
  const rounds = bench.run.plan.messageRounds;
  await interleave(bench, { step: 'texts', rounds }, pairs, async (pair, note, turn) => {
    await sleep(pauseMs);
    const { latency, send, receive, addedBytes } = await pair.send({ turn });
    const samples = { latency, send, receive, 'added-bytes': addedBytes };
    for (const [name, values] of Object.entries(samples)) {
      note(`instances/${pair.layer}/text/${name}`, values);
    }
  });
}

async function images(bench: Bench, pairs: DesktopPair[]): Promise<void> {
  const rounds = bench.run.plan.imageRounds;
  const cases = pairs.flatMap((pair) => imageSizes.map((size) => ({ pair, size })));
  await interleave(bench, { step: 'images', rounds }, cases, async ({ pair, size }, note) => {
    await sleep(pauseMs);
    const { latency, send } = await pair.send({ file: randomBytes(size) });
    note(`instances/${pair.layer}/${size}/latency`, latency);
    note(`instances/${pair.layer}/${size}/send`, send);
  });
}

/** The pairs take turns, since one of them can keep two cores busy. */
async function stress(bench: Bench, pairs: DesktopPair[], stage: Stage): Promise<void> {
  const { burstRounds, burstSize, steadySeconds } = bench.run.plan;
  const burst = { name: 'burst', count: burstSize, rate: Infinity };
  const steady = { name: 'steady', count: steadySeconds * steadyRate, rate: steadyRate };
  const loads = [...Array.from({ length: burstRounds }, () => burst), steady];
  const turns = loads.flatMap((load) => shuffled(pairs).map((pair) => ({ load, pair })));
  for (const [index, { load, pair }] of turns.entries()) {
    bench.progress('stress', index / turns.length);
    await stage.settle();
    const name = `instances/${pair.layer}/${load.name}`;
    record(bench, `${name}/mib`, await pair.residentMiB());
    const { latency, elapsed, send } = await pair.send(load);
    record(bench, `${name}/mib`, await pair.residentMiB());
    record(bench, `${name}/latency`, latency);
    record(bench, `${name}/per-second`, (1000 * load.count) / elapsed);
    record(bench, `${name}/send`, send);
  }
}

export function measureDesktop(plan: Plan, checkoutFolder: string): Promise<Run> {
  const checkout = findCheckout(checkoutFolder);
  const factsOf = async (scratch: string) => ({
    ...(await systemFacts(scratch)),
    ...versionsOf(checkout),
    'In place of Electron': `Node ${process.versions.node} and jsdom`,
  });
  return runBench(plan, factsOf, async (bench) => {
    const folder = join(bench.scratch, 'stage');
    const build = await loadBuild(root);
    const stage = await Stage.start({ checkout, build, folder, wiretap: false });
    try {
      const pairs: DesktopPair[] = [];
      for (const layer of desktopLayers) {
        bench.progress('starting the instances', pairs.length / desktopLayers.length);
        pairs.push(await DesktopPair.start(stage, layer, folder));
      }
      await messages(bench, pairs);
      await images(bench, pairs);
      await stress(bench, pairs, stage);
    } finally {
      await stage.killAll();
    }
  });
}
