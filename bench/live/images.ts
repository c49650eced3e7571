// The study's second experiment. `study` and `seal` seal an image whole before it is uploaded.
// `stock` and `session` send an ordinary attachment, whose key travels in the message.
import { randomBytes } from 'node:crypto';
import type { Bytes } from '../../testbed/libsignal.ts';
import { nativeRace } from '../programs.ts';
import { interleave, requireSame } from '../race.ts';
import type { Note } from '../race.ts';
import { imageSizes } from '../run.ts';
import type { Bench } from '../run.ts';
import type { Pair } from './pair.ts';

async function transfer(pair: Pair, file: Bytes): Promise<Bytes> {
  const pointer = await pair.alice.client.upload(file, 'image/jpeg');
  const { message } = await pair.send(0, { attachments: [pointer] });
  return pair.bob.client.download(message.attachments?.[0] ?? {});
}

async function sendAttached(pair: Pair, image: Bytes, note: Note): Promise<void> {
  const start = performance.now();
  const received = await transfer(pair, image);
  note('latency', performance.now() - start);
  requireSame(image, received);
  if (pair.layer !== 'stock') note('kem', pair.takeCosts().send);
}

async function sendSealed(pair: Pair, image: Bytes, note: Note): Promise<void> {
  const { alice, bob } = pair;
  const start = performance.now();
  const sealed = await alice.client.sealFile(bob.aci, image);
  const opened = await bob.client.openFile(await transfer(pair, sealed.bytes));
  note('latency', performance.now() - start);
  requireSame(image, opened.bytes);
  const [split] = pair.takeCosts().splits;
  if (split === undefined) throw new Error(`the ${pair.layer} layer did not time its sealing`);
  note('kem', split.kemMs);
  note('bulk', split.bulkMs);
}

export async function images(bench: Bench, pairs: Pair[]): Promise<void> {
  const rounds = bench.run.plan.imageRounds;
  const cases = pairs.flatMap((pair) => imageSizes.map((size) => ({ pair, size })));
  await interleave(bench, { step: 'images', rounds }, cases, ({ pair, size }, note) => {
    const send = pair.layer === 'study' || pair.layer === 'seal' ? sendSealed : sendAttached;
    pair.takeCosts();
    return send(pair, randomBytes(size), (name, values) =>
      note(`images/${pair.layer}/${size}/${name}`, values),
    );
  });
  await nativeRace(bench, 'images', bench.run.plan.rounds);
}
