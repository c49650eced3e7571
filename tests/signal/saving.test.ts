// The JavaScript half of the rule in src/signal/saving.hpp: a copy is held back until it is saved.
// tests/power has the other half.
import assert from 'node:assert/strict';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import { Device } from 'pqwrap';
import { interpose } from 'pqwrap/signal';

import { text } from '../../testbed/content.ts';
import { type Bytes, loadLibsignal } from '../../testbed/libsignal.ts';
import { Peer, shown } from './peer.ts';

const stock = await loadLibsignal('0.100');
const folder = mkdtempSync(join(tmpdir(), 'pqwrap-saving-'));
after(() => rmSync(folder, { recursive: true }));
const secret = text('the secret words', { timestamp: 5n });

/** Alice, and the way to what would be left of her if she were killed at this instant. */
function aliceAtHome(): [alice: Peer, killed: () => Device] {
  const home = mkdtempSync(join(folder, 'home-'));
  const killed = (): Device => {
    const left = mkdtempSync(join(folder, 'left-'));
    cpSync(home, left, { recursive: true });
    return Device.load({ home: left });
  };
  return [new Peer(stock, 'Alice', { device: Device.create({ name: 'Alice', home }) }), killed];
}

/** Gives what libsignal would be given. It takes no time, so the disk cannot be quicker by luck. */
async function wrap(from: Peer, device: Device, to: Peer): Promise<Bytes> {
  const signalEncrypt = Object.defineProperty((bytes: Bytes) => Promise.resolve(bytes), 'length', {
    value: stock.signalEncrypt.length,
  });
  const instant = interpose({ ...stock, signalEncrypt }, { device }) as unknown as typeof stock;
  return (await from.encrypt(to, secret, instant)) as unknown as Bytes;
}

test('a wrapped copy leaves only once its key is spent on disk', async () => {
  const [[alice, killed], bob] = [aliceAtHome(), new Peer(stock, 'Bob')];
  await alice.meet(bob);
  const first = await wrap(alice, alice.device, bob);
  const second = await wrap(alice, killed(), bob);
  for (const copy of [first, second]) {
    assert.equal(shown(await alice.inject(bob, copy)), 'the secret words');
  }
});

test('a message is shown only once the key that it pinned is on disk', async () => {
  const [[alice, killed], bob] = [aliceAtHome(), new Peer(stock, 'Bob')];
  await bob.connect(alice);
  await bob.send(alice, secret);
  assert.equal(killed().contact(bob.account).devices.length, 1);
});

test('a send is refused only once that is on disk', async () => {
  const [[alice, killed], bob] = [aliceAtHome(), new Peer(stock, 'Bob')];
  await alice.connect(bob);
  alice.device.setPolicy(bob.account, 'require');
  await assert.rejects(alice.encrypt(bob, secret), { code: 'no_card' });
  const again = killed();
  again.setPolicy(bob.account, 'auto');
  await assert.rejects(wrap(alice, again, bob), { code: 'no_card' });
});
