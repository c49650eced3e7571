import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { armor, dearmor, Device, inspect, PqwrapError, seal, version } from 'pqwrap';

import { bytes, confirmed, failure, introduced, root, text } from './support.ts';

test('open gives the plaintext, the sender and the trust', () => {
  const { alice, bob } = introduced();
  assert.deepEqual(bob.open(alice.wrap('bob', bytes('héllo 🌍'))), {
    plaintext: bytes('héllo 🌍'),
    sender: 'alice',
    trust: 'unconfirmed',
    device: alice.identity(),
    hold: null,
  });
  assert.equal(alice.open(bob.wrap('alice', bytes(''))).trust, 'pinned');
  assert.deepEqual(bob.open(alice.seal('bob', bytes('hi'))), {
    plaintext: bytes('hi'),
    sender: null,
    trust: 'anonymous',
    device: null,
    hold: null,
  });
});

test('a long message comes back whole, in a plain array of its own, and opens once', () => {
  const { alice, bob } = introduced();
  const long = new Uint8Array(300_000).map((_, index) => index % 251);
  const message = alice.wrap('bob', long, { context: 'c' });
  assert.throws(() => bob.open(message.with(-1, ~(message.at(-1) ?? 0)), { context: 'c' }), {
    code: 'authentication_failed',
  });
  const { plaintext, sender } = bob.open(message, { context: 'c' });
  assert.deepEqual([plaintext, sender], [long, 'alice']);
  for (const array of [message, plaintext]) assert.deepEqual(new Uint8Array(array.buffer), array);
  assert.throws(() => bob.open(message, { context: 'c' }), { code: 'already_opened' });
});

test('a view is read within its bounds, and a result owns its whole buffer', () => {
  const { alice, bob } = introduced();
  const { plaintext } = bob.open(alice.seal('bob', Buffer.from('<<inside>>').subarray(2, 8)));
  assert.deepEqual(new Uint8Array(plaintext.buffer), bytes('inside'));
});

for (const method of ['seal', 'wrap'] as const) {
  test(`${method} binds a context, given as text or as bytes`, () => {
    const { alice, bob } = introduced();
    const message = alice[method]('bob', bytes('hi'), { context: 'é' });
    assert.throws(() => bob.open(message), failure('authentication_failed'));
    assert.equal(text(bob.open(message, { context: bytes('é') })), 'hi');
  });

  test(`${method} takes several recipients, and any size`, () => {
    const { alice, bob } = introduced();
    const carol = Device.create({ kem: 'x-wing' });
    alice.addContact('carol', carol.card());
    const large = Uint8Array.from({ length: 2 ** 21 + 1 }, (_, index) => index % 251);
    const message = alice[method](['bob', 'carol'], large);
    for (const device of [bob, carol]) assert.deepEqual(device.open(message).plaintext, large);
    assert.deepEqual(bob.open(alice[method]('bob', large)).plaintext, large);
  });
}

test('cards and messages pass as text or as bytes', () => {
  const bob = Device.create({ name: 'Bob', kem: 'ml-kem-1024' });
  const [binary] = dearmor(bob.card());
  assert.ok(binary instanceof Uint8Array);
  for (const card of [bob.card(), bytes(bob.card()), binary]) {
    assert.deepEqual(Device.create().addContact('bob', card), bob.identity());
    assert.equal(text(bob.open(armor(seal(card, bytes('hi'))))), 'hi');
  }
  const [cut] = dearmor(bob.card().slice(0, 500));
  failure('truncated')(cut);
});

test('inspect describes cards and messages', () => {
  const { alice, bob } = introduced();
  const card = inspect(bob.card({ days: 400 }));
  assert.deepEqual(card.identity, bob.identity());
  assert.ok(card.expires && card.expires.getTime() > Date.now() + 399 * 86_400_000);
  assert.deepEqual(inspect(alice.seal('bob', bytes('hi'))), {
    kind: 'sealed',
    size: 1110,
    plaintextSize: 2,
    recipients: [{ kem: 'ml-kem-768', hint: card.identity.fingerprint.slice(0, 4), session: null }],
    identity: null,
    expires: null,
  });
  const long = alice.seal('bob', new Uint8Array(200_000));
  assert.deepEqual(inspect(long.subarray(0, 4096), { totalSize: long.length }), inspect(long));
});

test('`from` and `verified` refuse other senders without spending the message', () => {
  const { alice, bob } = confirmed();
  bob.addContact('carol', Device.create().card());
  const message = alice.wrap('bob', bytes('hi'));
  assert.throws(() => bob.open(message, { from: 'carol' }), failure('untrusted_sender'));
  assert.throws(() => bob.open(message, { verified: true }), failure('untrusted_sender'));

  const [ours] = bob.safetyNumbers('alice');
  const [theirs] = alice.safetyNumbers('bob');
  assert.ok(ours && theirs);
  assert.deepEqual([ours.first, ours.second], [theirs.first, theirs.second]);
  assert.match(ours.first.digits, /^\d{5}( \d{5})+$/);
  bob.verify('alice', ours.fingerprint);
  assert.equal(bob.open(message, { from: 'alice', verified: true }).trust, 'verified');
  assert.throws(() => bob.open(message), failure('already_opened'));
});

test('a held message opens again until it is released', () => {
  const { alice, bob } = confirmed();
  const message = alice.wrap('bob', bytes('hi'));
  const { hold } = bob.open(message, { hold: true });
  assert.equal(typeof hold, 'bigint');
  bob.release([bob.open(alice.seal('bob', bytes('')), { hold: true }).hold]);
  assert.equal(text(bob.open(message, { hold: true })), 'hi');
  bob.release(hold);
  assert.throws(() => bob.open(message, { hold: true }), failure('already_opened'));
});

test('a batch wraps all or none, and opens each by itself', () => {
  const { alice, bob } = confirmed();
  const first = { to: 'bob', plaintext: bytes('first'), context: 'here' };
  assert.throws(
    () => alice.wrapBatch([first, { ...first, to: 'nobody' }]),
    failure('unknown_contact'),
  );
  const [one, two] = alice.wrapBatch([first, { to: 'bob', plaintext: bytes('second') }]);
  assert.ok(one && two);
  const results = bob.openBatch([
    { message: one },
    { message: one, context: 'here' },
    { message: two, verified: true },
    { message: two, from: 'alice' },
  ]);
  assert.deepEqual(
    results.map((result) => (result instanceof PqwrapError ? result.code : text(result))),
    ['authentication_failed', 'first', 'untrusted_sender', 'second'],
  );
});

test('a stranger waits until accepted', () => {
  const [alice, bob] = [Device.create({ name: 'Alice' }), Device.create()];
  alice.addContact('bob', bob.card());
  const { sender, trust } = bob.open(alice.wrap('bob', bytes('hi')));
  assert.deepEqual([sender, trust], [null, 'unknown']);
  const [stranger] = bob.strangers();
  assert.ok(stranger?.seen instanceof Date);
  assert.equal(stranger.claims, null);
  assert.deepEqual(bob.accept(stranger.identity.fingerprint, 'alice'), alice.identity());
  assert.equal(alice.open(bob.wrap('alice', bytes('hi'))).sender, 'bob');
});

test('contacts are listed, given devices, renamed, reset and removed', () => {
  const { alice, bob } = confirmed();
  alice.setPolicy('bob', 'require');
  const { devices, lastMessage, ...rest } = alice.contact('BOB');
  assert.ok(lastMessage instanceof Date && devices[0]?.prekeyExpires instanceof Date);
  assert.deepEqual(
    [devices[0].identity, devices[0].trust, devices[0].confirmed],
    [bob.identity(), 'pinned', true],
  );
  assert.deepEqual(rest, {
    name: 'bob',
    policy: 'require',
    peerRequires: false,
    address: null,
    isGroup: false,
    members: [],
    copies: { wrapped: 0, stock: 0, withheld: 0 },
    marked: 0,
    refused: 0,
  });

  const card = Device.create({ name: 'Bob' }).card();
  assert.throws(() => alice.addContact('bob', card), failure('identity_changed'));
  const { fingerprint } = alice.addContact('bob', card, { anotherDevice: true });
  alice.rename('bob', 'robert');
  assert.equal(alice.contact('robert').devices.length, 2);
  alice.remove('robert', fingerprint);
  assert.equal(alice.contact('robert').devices.length, 1);
  alice.reset('robert');
  assert.throws(() => alice.open(bob.wrap('alice', bytes('hi'))), failure('unknown_session'));
  alice.remove('robert');
  assert.deepEqual(alice.contacts(), []);
});

test('settings are kept', () => {
  const device = Device.create();
  assert.deepEqual(device.settings(), { defaultPolicy: 'auto', rekeyInterval: 0 });
  device.setDefaultPolicy('require');
  device.setRekeyInterval(50);
  device.expireKeys();
  assert.deepEqual(device.settings(), { defaultPolicy: 'require', rekeyInterval: 50 });
});

test('the version, and the error codes of C++, C and Node, agree', () => {
  const read = (path: string) => readFileSync(join(root, path), 'utf8');
  assert.equal(version(), (JSON.parse(read('package.json')) as { version: string }).version);

  const cpp: string[] = read('include/pqwrap/error.hpp').match(/\w+ = \d{3}\b/g) ?? [];
  const c = read('include/pqwrap/pqwrap.h').match(/(?<=PQWRAP_)\w+ = \d{3}\b/g) ?? [];
  assert.ok(cpp.includes('already_opened = 500'));
  assert.deepEqual(
    c.map((entry) => entry.toLowerCase()),
    cpp,
  );
  const names = cpp.map((entry) => entry.split(' ')[0]);
  assert.deepEqual(read('node/src/error.ts').match(/(?<=\| ')\w+/g), names);
  const documented = read('docs/api.md').split('## Errors')[1] ?? '';
  assert.deepEqual(documented.match(/(?<=^\| \d{3} +\| `)\w+/gm), names);
});
