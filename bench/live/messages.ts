// The study's first experiment: single texts, with the two clients taking turns.
import { setTimeout as sleep } from 'node:timers/promises';
import { interleave, requireSame } from '../race.ts';
import type { Note } from '../race.ts';
import type { Bench } from '../run.ts';
import type { Pair } from './pair.ts';

// Lets one trip's acknowledgements end before the next trip starts.
const pauseMs = 2;

async function sendText(pair: Pair, note: Note, round: number): Promise<void> {
  await sleep(pauseMs);
  pair.takeCosts();
  const start = performance.now();
  const { at } = await pair.send(round);
  const costs = pair.takeCosts();
  note(`messages/${pair.layer}/latency`, at - start);
  note(`messages/${pair.layer}/send`, costs.send);
  note(`messages/${pair.layer}/receive`, costs.receive);
  note(`messages/${pair.layer}/added-bytes`, costs.addedBytes);
}

// No caller can time the KEM inside pqwrap, but sealing nothing costs little else.
async function sealNothing({ layer, alice, bob }: Pair, note: Note): Promise<void> {
  const nothing = new Uint8Array();
  const sealed = await alice.client.sealFile(bob.aci, nothing);
  const opened = await bob.client.openFile(sealed.bytes);
  requireSame(nothing, opened.bytes);
  note(`messages/${layer}/encapsulate`, sealed.ms);
  note(`messages/${layer}/decapsulate`, opened.ms);
}

export async function messages(bench: Bench, pairs: Pair[]): Promise<void> {
  const rounds = bench.run.plan.messageRounds;
  await interleave(bench, { step: 'texts', rounds }, pairs, sendText);
  const layered = pairs.filter(({ layer }) => layer !== 'stock');
  await interleave(bench, { step: 'the KEM', rounds }, layered, sealNothing);
}
