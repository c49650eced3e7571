// Sends through libsignal and the layer, with homes on disk, while syncs.ts watches.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Device } from 'pqwrap';
import { release } from 'pqwrap/signal';
import { text } from '../../testbed/content.ts';
import type { DataMessage } from '../../testbed/content.ts';
import { loadLibsignal } from '../../testbed/libsignal.ts';
import { padded, Peer } from '../../tests/signal/peer.ts';
import { requireSame } from '../race.ts';

const [folder = '', groupSize = ''] = process.argv.slice(2);
const stock = await loadLibsignal('0.100');
// Longer than a home keeps changes in memory, so that a span has all the syncs of its message.
const settlingMs = 150;
let clock = Date.now();

function atHome(name: string): Peer {
  return new Peer(stock, name, { device: Device.create({ name, home: join(folder, name) }) });
}

/** Sends all copies at once. The phone has no layer, and its copy is not opened. */
async function trip(span: string, readers: Peer[], more: DataMessage = {}): Promise<void> {
  const content = text('hello', { timestamp: BigInt(++clock), ...more });
  existsSync(join(folder, `span ${span}`));
  const [copies] = await Promise.all([
    Promise.all(readers.map(async (to) => [to, await alice.encrypt(to, content)] as const)),
    alice.encrypt(phone, content),
  ]);
  await sleep(settlingMs);
  for (const [reader, copy] of copies) {
    requireSame(padded(content), await reader.decrypt(alice, copy));
    if (reader.last?.outcome !== 'wrapped') throw new Error('a copy was not wrapped');
    release(reader.signal);
  }
  await sleep(settlingMs);
  existsSync(join(folder, 'span idle'));
}

const [alice, bob, phone] = [atHome('Alice'), atHome('Bob'), new Peer(stock, 'phone')];
await alice.connect(phone);
await alice.meet(bob);
for (let round = 0; round < 17; round++) await trip(round < 2 ? 'idle' : 'message', [bob]);

bob.device.verify(alice.account, alice.device.identity().fingerprint);
for (let round = 0; round < 7; round++) await trip('verified', [bob]);

const members = Array.from(
  { length: Number(groupSize) },
  (_, index) => new Peer(stock, `${index}`),
);
for (const member of members) await alice.meet(member);
const groupV2 = { masterKey: new Uint8Array(32).fill(7), revision: 1 };
for (let round = 0; round < 3; round++) await trip('group', members, { groupV2 });
