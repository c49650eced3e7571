// Plays Desktop's window: node receiver.ts MAIN STEP... It receives one wrapped message, with the
// STEPs around it, and prints whether the layer would still open that message.
import { createRequire } from 'node:module';

import type { Ipc } from '../../node/src/desktop/host/electron.ts';
import { deliveryReceipt, text } from '../../testbed/content.ts';
import type { Libsignal } from '../../testbed/libsignal.ts';
import { Peer, shown } from '../signal/peer.ts';

const [main = '', ...steps] = process.argv.slice(2);
const load = createRequire(main);
const hooked = load(main) as Libsignal;
const entry = load.resolve('@signalapp/libsignal-client');
const stock = load(entry.replace(/js$/, 'pqwrap-original.js')) as Libsignal;
const { ipcRenderer } = load('electron') as { ipcRenderer: Ipc };

const [alice, bob] = [new Peer(stock, 'Alice'), new Peer(stock, 'Bob')];
await alice.connect(bob);
for (const timestamp of [1, 2]) {
  await bob.decrypt(alice, await alice.encrypt(bob, deliveryReceipt(timestamp)), hooked);
  await alice.decrypt(bob, await bob.encrypt(alice, deliveryReceipt(timestamp), hooked));
}
const message = await alice.encrypt(bob, text('hello'));
if (alice.last?.outcome !== 'wrapped') throw new Error('the message was not wrapped');

/** Decrypts without keeping libsignal's new state, so that the same envelope can come again. */
async function receive(): Promise<unknown> {
  bob.store.saveSession = () => Promise.resolve();
  return shown(await bob.decrypt(alice, message, hooked));
}

// The stand-in for Electron answers with its last argument.
const write = (name: string, reply: unknown) =>
  ipcRenderer.invoke('sql-channel:write', name, reply).catch(() => undefined);
const commit = (reply: unknown) => write('commitDecryptResult', reply);

const actions: Record<string, () => Promise<unknown>> = {
  receive,
  commit: () => commit({ ok: true }),
  'other-write': () => write('saveMessage', { ok: true }),
  'failed-commit': () => commit({ ok: false }),
  'broken-commit': () => commit(Promise.reject(new Error('no handler'))),
  'receive-during-commit': () => commit(receive().then(() => ({ ok: true }))),
};
for (const step of steps) await actions[step]?.();
console.log((await receive()) === 'hello' ? 'held' : 'released');
