// The study's third experiment: texts one way, in a burst and at fixed rates.
import { setTimeout as sleep } from 'node:timers/promises';
import { shuffled } from '../race.ts';
import { floodRate, record, steadyRate } from '../run.ts';
import type { Bench } from '../run.ts';
import type { Pair } from './pair.ts';

interface Load {
  name: string;
  count: number;
  /** Messages a second. */
  rate: number;
  onSecond?: (second: number) => void;
}

/** Sends on schedule whether or not earlier texts have arrived, so that a backlog shows. */
async function offer(bench: Bench, pair: Pair, load: Load): Promise<void> {
  pair.takeCosts();
  const start = performance.now();
  const latencies: Promise<number>[] = [];
  for (let index = 0; index < load.count; index++) {
    const due = start + (1000 * index) / load.rate;
    while (performance.now() < due) await sleep(Math.max(1, due - performance.now()));
    latencies.push(pair.send(0).then(({ at }) => at - due));
    if (index % load.rate === 0) load.onSecond?.(index / load.rate);
  }
  const name = `${load.name}/${pair.layer}`;
  record(bench, `${name}/latency`, await Promise.all(latencies));
  record(bench, `${name}/per-second`, (1000 * load.count) / (performance.now() - start));
  record(bench, `${name}/send`, pair.takeCosts().send);
}

async function bursts(bench: Bench, pairs: Pair[]): Promise<void> {
  const { burstRounds, burstSize: count } = bench.run.plan;
  const turns = Array.from({ length: burstRounds }, () => shuffled(pairs)).flat();
  for (const [index, pair] of turns.entries()) {
    bench.progress('bursts', index / turns.length);
    await offer(bench, pair, { name: 'burst', count, rate: Infinity });
  }
}

/** The four pairs share the same seconds, and are staggered so that their texts do not overlap. */
async function steady(bench: Bench, pairs: Pair[]): Promise<void> {
  const seconds = bench.run.plan.steadySeconds;
  const runs = pairs.map(async (pair, position) => {
    const onSecond = (second: number) => {
      bench.progress(`${steadyRate} a second`, second / seconds);
      record(bench, `steady/${pair.layer}/mib`, pair.residentMiB());
    };
    await sleep((1000 * position) / (steadyRate * pairs.length));
    const count = seconds * steadyRate;
    await offer(bench, pair, { name: 'steady', count, rate: steadyRate, onSecond });
  });
  await Promise.all(runs);
}

async function flood(bench: Bench, pairs: Pair[]): Promise<void> {
  const count = bench.run.plan.floodSeconds * floodRate;
  for (const [index, pair] of shuffled(pairs).entries()) {
    bench.progress(`${floodRate} a second`, index / pairs.length);
    const noteMemory = () => record(bench, `flood/${pair.layer}/mib`, pair.residentMiB());
    await offer(bench, pair, { name: 'flood', count, rate: floodRate, onSecond: noteMemory });
    noteMemory();
  }
}

export async function stress(bench: Bench, pairs: Pair[]): Promise<void> {
  // The bursts come first, and so warm up the other two.
  await bursts(bench, pairs);
  await steady(bench, pairs);
  await flood(bench, pairs);
}
