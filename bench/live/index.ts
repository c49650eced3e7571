import { Testbed } from '../../testbed/testbed.ts';
import { layers } from '../run.ts';
import type { Bench } from '../run.ts';
import { Pair } from './pair.ts';

/** Runs experiments on one server, with a pair of clients for each layer. */
export async function withClients(
  bench: Bench,
  experiments: ((bench: Bench, pairs: Pair[]) => Promise<void>)[],
): Promise<void> {
  const bed = await Testbed.start();
  try {
    const pairs: Pair[] = [];
    for (const layer of layers) {
      bench.progress('starting the clients', pairs.length / layers.length);
      pairs.push(await Pair.start(bed, layer));
    }
    for (const experiment of experiments) await experiment(bench, pairs);
  } finally {
    await bed.close();
  }
}
