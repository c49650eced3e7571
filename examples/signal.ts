// Two libsignal clients with the layer. Their cards ride on the first messages, and from then on
// each message is wrapped before libsignal encrypts it. No server is involved.
import { randomUUID } from 'node:crypto';

import * as libsignal from '@signalapp/libsignal-client';
import { Device } from 'pqwrap';
import { interpose } from 'pqwrap/signal';

import { createStore } from './signal-store.ts';

function createClient(name: string) {
  const signal = interpose(libsignal, {
    device: Device.create({ name }),
    onEvent: ({ direction, outcome }) => {
      if (direction === 'receive') console.log(`${name} received: ${outcome}`);
    },
  });
  return { signal, address: libsignal.ProtocolAddress.new(randomUUID(), 1), ...createStore() };
}
type Client = ReturnType<typeof createClient>;

/** These are libsignal's own calls: the layer changes none of their arguments. */
async function deliver(from: Client, to: Client, content: number[]): Promise<Uint8Array> {
  const padded = Uint8Array.of(...content, 0x80);
  const sent = await from.signal.signalEncrypt(
    padded,
    to.address,
    from.address,
    from.store,
    from.store,
  );
  const { signal, store } = to;
  const route = [from.address, to.address, store, store] as const;
  if (libsignal.CiphertextMessageType[sent.type()] === 'Whisper') {
    return signal.signalDecrypt(signal.SignalMessage.deserialize(sent.serialize()), ...route);
  }
  const first = signal.PreKeySignalMessage.deserialize(sent.serialize());
  return signal.signalDecryptPreKey(first, ...route, store, store, store);
}

// Signal's Content is a protobuf. Field 1 is a message, whose field 1 is its text; 5 is a receipt.
const field = (number: number, value: number[]) => [(number << 3) | 2, value.length, ...value];
const message = (text: string) => field(1, field(1, [...Buffer.from(text)]));
const receipt = field(5, []);

const [alice, bob] = [createClient('Alice'), createClient('Bob')];
await libsignal.processPreKeyBundle(
  bob.bundle,
  bob.address,
  alice.address,
  alice.store,
  alice.store,
);

await deliver(alice, bob, message('hello'));
await deliver(bob, alice, receipt);
const content = await deliver(alice, bob, message('a secret'));
console.log(`Bob read: ${Buffer.from(content).toString('utf8', 4, content.lastIndexOf(0x80))}`);
