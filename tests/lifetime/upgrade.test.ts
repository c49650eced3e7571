// This release beside release 1.0, on one home and at two ends of a conversation.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test, type TestContext } from 'node:test';

import type * as Package from 'pqwrap';
import type * as Layer from 'pqwrap/signal';

import { deliveryReceipt, text } from '../../testbed/content.ts';
import { loadLibsignal } from '../../testbed/libsignal.ts';
import { Place, refusal } from '../cli/place.ts';
import { padded, Peer } from '../signal/peer.ts';
import { release1 } from '../support/release-1.0.ts';

const { skip } = release1;
const old = (home: string): string => `${release1.command} --home homes/${home}`;
const importOld = (path: string): Promise<unknown> =>
  import(join(release1.folder, 'node/dist', path));

/** Two homes of 1.0's. Bob's has the key of the message in the file `late`. */
function oldHomes(t: TestContext): Place {
  const place = new Place(t);
  const [alice, bob] = [old('alice'), old('bob')];
  place.must(`${alice} init --no-passphrase --name Alice; ${bob} init --no-passphrase --name Bob
    ${bob} card | ${alice} add bob; ${alice} card | ${bob} add alice
    echo 1 | ${alice} wrap -r bob | ${bob} open; echo 2 | ${bob} wrap -r alice | ${alice} open
    echo late | ${alice} wrap -r bob -o late; echo 3 | ${alice} wrap -r bob | ${bob} open`);
  return place;
}

const at = (offset: string): string =>
  `DONT_FAKE_MONOTONIC=1 faketime -f ${offset} pqwrap --home homes/bob`;

test('a home that 1.0 has open is not migrated under it', { skip }, async (t) => {
  const place = oldHomes(t);
  const { Device } = (await importOld('index.js')) as typeof Package;
  const running = Device.load({ home: join(place.folder, 'homes/bob') });
  place.must(`echo waiting | ${old('alice')} wrap -r bob -o waiting`);

  place.expect(
    'bob open waiting',
    refusal(3, /an older pqwrap has the home open/, /quit that program.*pqwrap-signal install/),
  );
  assert.equal(Buffer.from(running.open(place.read('late')).plaintext).toString(), 'late\n');
  running.close();
  assert.equal(place.must('bob open waiting'), 'waiting\n');
  assert.match(place.run(`${old('bob')} status`).stderr, /from a newer pqwrap/);
});

test('new programs that start together do not take each other for old ones', { skip }, (t) => {
  const place = oldHomes(t);
  place.must(`for n in 1 2 3 4 5 6; do bob status & started+=($!); done
    for id in "\${started[@]}"; do wait "$id"; done`);
  assert.equal(place.must('bob open late'), 'late\n');
});

test("1.0's skipped keys count their age from the migration", { skip }, (t) => {
  const place = oldHomes(t);
  assert.equal(
    place.must(`${at('+100d')} contacts --names; ${at('+149d')} open --keep late`),
    'alice\nlate\n',
  );
  place.must(`${at('+151d')} status`);
  assert.equal(place.run(`${at('+149d')} open late`).status, 1);
});

for (const offset of ['+365d', '-365d']) {
  test(`a migration with the clock at ${offset} loses no key`, { skip }, (t) => {
    const place = oldHomes(t);
    place.must(`${old('carol')} init --no-passphrase --name Carol
      ${old('bob')} card | ${old('carol')} add bob; echo first | ${old('carol')} wrap -r bob -o first
      ${at(offset)} status; bob status; ${at('+2d')} status`);
    assert.equal(place.must(`${at('+3d')} open late; ${at('+3d')} open first`), 'late\nfirst\n');
  });
}

test('a home that 1.0 used with a date before 1970 opens again', { skip }, (t) => {
  const place = oldHomes(t);
  place.must(`echo 4 | DONT_FAKE_MONOTONIC=1 faketime -f -80y ${old('bob')} wrap -r alice -o 4`);
  assert.match(place.run(`${old('bob')} status`).stderr, /impossible date/);
  assert.equal(place.must('bob open late'), 'late\n');
});

test("1.0's layer shows our typing, and goes on as before", { skip }, async () => {
  const stock = await loadLibsignal('0.100');
  const { Device } = (await importOld('index.js')) as typeof Package;
  const { interpose } = (await importOld('signal/index.js')) as typeof Layer;
  const alice = new Peer(stock, 'Alice');
  const bob = new Peer(stock, 'Bob', { device: Device.create({ name: 'Bob' }) }, interpose);
  await alice.meet(bob);
  alice.device.setPolicy(bob.account, 'require');
  await alice.send(bob, deliveryReceipt(5));

  const typing = { content: { typingMessage: { timestamp: 6n } } };
  const hello = text('hello', { timestamp: 7n });
  assert.deepEqual(await alice.send(bob, typing), padded(typing));
  assert.ok(bob.device.contact(alice.account).peerRequires);
  assert.deepEqual(await bob.send(alice, hello), padded(hello));
  assert.equal(alice.last?.card, false);
  assert.deepEqual(await alice.send(bob, hello), padded(hello));
});
