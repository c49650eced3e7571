// Linking and retiring (D1 to D6), with each implementation in each part.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { randomBytes } from '@noble/hashes/utils.js';

import { encodeBundle, encryptBundle, parseBundle } from './bundle.ts';
import { encodeCard, parseCard } from './card.ts';
import { Policy } from './contact.ts';
import { ALL_KEMS } from './kem.ts';
import { counted, H, hex, join, sized, u32, u8, unhex, utf8, type Bytes } from './notation.ts';
import { attempt, contentsOf, deliver, link, NativeParty, ReferenceParty } from './party.ts';
import type { MakeParty, Party } from './party.ts';
import { encodeSibling, encodeStatements, rosterId, type Statements } from './roster.ts';

const native: MakeParty = (name, kem) => new NativeParty(name, kem);
const reference: MakeParty = (name, kem) => new ReferenceParty(name, kem);

/** `one` is the implementation under test, and `other` the one that it meets. */
function bothWays(name: string, scenario: (one: MakeParty, other: MakeParty) => void): void {
  test(`${name}, the C++ first`, () => scenario(native, reference));
  test(`${name}, the reference first`, () => scenario(reference, native));
}

const say = (from: Party, to: string, ...readers: Party[]) => deliver(from.write(to), ...readers);

/** Gives Bob a confirmed session with a device of Alice's that he has verified. */
function meet(alice: Party, bob: Party): void {
  alice.add('bob', bob.card);
  bob.add('alice', alice.card);
  bob.verify('alice', alice.id);
  assert.deepEqual(say(bob, 'alice', alice), ['unconfirmed']);
  assert.deepEqual(say(alice, 'bob', bob), ['verified']);
}

/** Alice's two devices, one of each implementation, both in good standing with Bob. */
function household(one: MakeParty, other: MakeParty) {
  const [desk, laptop, bob] = [other('Desk'), one('Laptop'), one('Bob')];
  meet(desk, bob);
  link(desk, laptop);
  say(desk, 'bob', bob);
  assert.deepEqual(say(bob, 'alice', desk, laptop), ['pinned', 'unconfirmed']);
  assert.deepEqual(say(laptop, 'bob', bob), ['verified']);
  return { desk, laptop, bob };
}

const keysAt = (bob: Party) => contentsOf(bob).contacts.flatMap(({ keys }) => keys);
const strangers = (count: number, from = 0) =>
  Array.from({ length: count }, (_, index) => hex(H(u32(from + index))));
const spares = Array.from({ length: 10 }, (_, index) => new ReferenceParty(`Spare ${index}`));
const spare = (index: number) => spares[index] ?? assert.fail();

describe('a bundle', () => {
  for (const kem of ALL_KEMS) {
    bothWays(`brings contacts, siblings and retirements to ${kem}`, (one, other) => {
      const [old, fresh, bob] = [one('Old'), other('Fresh', kem), one('Bob', kem)];
      old.add('bob', bob.card);
      old.verify('bob', bob.id);
      for (const { card } of [spare(0), spare(1)]) old.link(card);
      old.retire(spare(1).id);
      link(old, fresh);
      const vouched = [old.id, spare(0).id].sort();
      assert.deepEqual(fresh.roster(), { vouched, retired: [spare(1).id] });
      assert.deepEqual(contentsOf(fresh).contacts, contentsOf(old).contacts);
      assert.deepEqual(say(fresh, 'bob', bob), ['unknown']);
    });
  }

  test('carries the policies and the rekey interval there and back', () => {
    const [first, second, third] = [
      new NativeParty('1'),
      new ReferenceParty('2'),
      new NativeParty('3'),
    ];
    first.add('bob', spare(0).card);
    first.device.setPolicy('bob', 'auto');
    first.device.setDefaultPolicy('require');
    first.device.setRekeyInterval(7);
    link(first, second);
    assert.equal(contentsOf(second).contacts[0]?.policy, Policy.auto);
    link(second, third);
    assert.deepEqual(third.device.settings(), { defaultPolicy: 'require', rekeyInterval: 7 });
    assert.equal(third.device.contact('bob').policy, 'auto');
  });

  test('has the same plaintext from the C++ as the reference would write', () => {
    const { laptop } = household(native, reference);
    const reader = new ReferenceParty('Reader');
    const plaintext = reader.device.decryptBundle(laptop.prepareLink(reader.card).bundle);
    assert.deepEqual(encodeBundle(parseBundle(plaintext)), plaintext);
  });

  bothWays('leaves out a contact that is only the new device', (one, other) => {
    const [old, fresh] = [other('Old'), one('Fresh')];
    old.add('me', fresh.card);
    link(old, fresh);
    assert.deepEqual(contentsOf(fresh).contacts, []);
  });

  bothWays('is refused whole if it is damaged or misdirected', (one, other) => {
    const [old, fresh] = [other('Old'), one('Fresh')];
    old.add('bob', spare(0).card);
    const { bundle } = old.prepareLink(fresh.card);
    const flipped = (at: number) => bundle.with(at, (bundle.at(at) ?? 0) ^ 1);
    const { identity } = parseCard(fresh.card);
    const empty = encodeBundle({ ...contentsOf(old), contacts: [] });
    const bad: [Bytes, string][] = [
      [flipped(2), 'wrong_recipient'],
      [flipped(10), 'authentication_failed'],
      [flipped(-1), 'authentication_failed'],
      [bundle.slice(0, -1), 'truncated'],
      [join(bundle, u8(0)), 'malformed'],
      [encryptBundle(identity, join(empty, u8(0)), randomBytes), 'malformed'],
    ];
    for (const [bytes, code] of bad) assert.throws(() => fresh.link(bytes), { code });
    fresh.add('bob', spare(1).card);
    assert.throws(() => fresh.link(bundle), { code: 'name_taken' });
    assert.deepEqual(fresh.roster(), { vouched: [], retired: [] });
  });

  bothWays('joins no device to itself, nor to one that is retired', (one, other) => {
    const [old, fresh] = [other('Old'), one('Fresh')];
    assert.throws(() => fresh.link(fresh.card), { code: 'invalid_argument' });
    link(old, fresh);
    const { bundle } = old.prepareLink(fresh.card);
    fresh.retire(old.id);
    assert.throws(() => fresh.link(bundle), { code: 'identity_retired' });
    assert.throws(() => fresh.prepareLink(old.card), { code: 'identity_retired' });
    fresh.retire(fresh.id);
    assert.throws(() => fresh.link(spare(0).card), { code: 'identity_retired' });
  });
});

describe('statements', () => {
  bothWays('are told until they are acknowledged', (one, other) => {
    const { desk, laptop, bob } = household(one, other);
    assert.deepEqual([desk.unheard(), laptop.unheard()], [[], [bob.id]]);
    desk.retire(laptop.id);
    desk.write('bob');
    say(bob, 'alice', desk, laptop);
    assert.deepEqual([desk.unheard(), laptop.unheard()], [[bob.id], []]);
    assert.deepEqual(say(desk, 'bob', bob), ['verified']);
    assert.deepEqual(say(bob, 'alice', desk, laptop), ['pinned', null]);
    assert.deepEqual(desk.unheard(), []);
    assert.deepEqual(say(laptop, 'bob', bob), ['changed']);
    assert.throws(() => bob.add('alice', laptop.card), { code: 'identity_retired' });
    assert.throws(() => bob.verify('alice', laptop.id), { code: 'identity_retired' });
  });

  bothWays('let a new key replace its voucher', (one, other) => {
    const { desk, laptop, bob } = household(one, other);
    laptop.retire(desk.id);
    assert.deepEqual(say(laptop, 'bob', bob), ['verified']);
    assert.deepEqual(say(bob, 'alice', desk, laptop), [null, 'pinned']);
  });

  bothWays('of a retired voucher count for nothing, before or after', (one, other) => {
    const { desk, laptop, bob } = household(one, other);
    const [early, late] = [other('Early'), other('Late')];
    link(desk, early);
    say(desk, 'bob', bob);
    assert.deepEqual(say(bob, 'alice', laptop, early), ['pinned', 'unconfirmed']);
    laptop.retire(desk.id);
    say(laptop, 'bob', bob);
    link(desk, late);
    assert.deepEqual([...say(desk, 'bob', bob), ...say(early, 'bob', bob)], ['changed', 'changed']);
    assert.deepEqual(say(bob, 'alice', desk, laptop, early, late), [null, 'pinned', null, null]);
  });

  for (const first of ['desk', 'laptop'] as const) {
    bothWays(`that conflict stop all sending if the ${first} is first`, (one, other) => {
      const { desk, laptop, bob } = household(one, other);
      desk.retire(laptop.id);
      laptop.retire(desk.id);
      for (const each of first === 'desk' ? [desk, laptop] : [laptop, desk]) say(each, 'bob', bob);
      assert.throws(() => bob.write('alice'), { code: 'identity_changed' });
      bob.verify('alice', desk.id);
      assert.deepEqual(say(laptop, 'bob', bob), ['changed']);
      assert.deepEqual(say(bob, 'alice', desk, laptop), ['pinned', null]);
    });
  }

  bothWays('can retire the last key', (one, other) => {
    const [alice, bob] = [other('Alice'), one('Bob')];
    meet(alice, bob);
    alice.retire(alice.id);
    assert.deepEqual(say(alice, 'bob', bob), ['changed']);
    assert.throws(() => bob.write('alice'), { code: 'identity_changed' });
  });

  bothWays('of a sibling end a vouch, and are not passed on', (one, other) => {
    const [desk, laptop] = [other('Desk'), one('Laptop')];
    desk.link(spare(0).card);
    link(desk, laptop);
    meet(desk, laptop);
    desk.retire(spare(0).id);
    say(desk, 'bob', laptop);
    assert.deepEqual(laptop.roster(), { vouched: [desk.id], retired: [] });
  });

  bothWays('leave out a vouched key whose card has expired', (one) => {
    const [alice, bob, laptop] = [reference('Alice'), one('Bob'), spare(0)];
    meet(alice, bob);
    const { identity, prekey } = parseCard(laptop.card);
    alice.link(encodeCard({ identity, prekey: { ...prekey, expiry: 1 } }));
    say(alice, 'bob', bob);
    assert.equal(keysAt(bob).filter((key) => key.identity).length, 2);
    assert.deepEqual(say(bob, 'alice', alice, laptop), ['pinned', null]);
  });
});

describe('telling', () => {
  bothWays('sends three keys at a time with backoff, and the roster always', (one) => {
    const [alice, bob] = [one('Alice'), new ReferenceParty('Bob')];
    const next = () => bob.device.open(alice.write('bob')[0] ?? assert.fail()).said;
    const shapes = (frames: number) =>
      Array.from({ length: frames }, next)
        .map((said) => (said ? `${said.vouched.length}/${said.siblings.length}` : '-'))
        .join(' ');
    meet(alice, bob);
    for (const { card } of spares.slice(0, 8)) alice.link(card);
    assert.throws(() => alice.link(spare(8).card), { code: 'too_large' });
    assert.equal(shapes(5), '8/3 8/3 8/0 8/3 8/0');
    deliver([bob.device.wrap(parseCard(alice.card).identity, utf8(''))], alice);
    assert.equal(shapes(4), '- - 8/3 -');
    alice.retire(alice.id);
    assert.equal(shapes(3), '8/3 8/3 8/3');
  });

  bothWays('repeats the last 32 retirements', (one, other) => {
    const [alice, bob] = [one('Alice'), other('Bob')];
    meet(alice, bob);
    const retired = strangers(32);
    const maker = parseCard(spare(0).card);
    const bundle = encodeBundle({ ...contentsOf(bob), maker, retired, contacts: [] });
    alice.link(encryptBundle(parseCard(alice.card).identity, bundle, randomBytes));
    alice.retire(spare(0).id);
    say(alice, 'bob', bob);
    const heard = keysAt(bob).filter(({ retiredBy }) => retiredBy.length > 0);
    assert.deepEqual(
      heard.map(({ id }) => id),
      [...retired.slice(1), spare(0).id].sort(),
    );
  });

  bothWays('starts again in a new session', (one) => {
    const [alice, bob] = [one('Alice'), new ReferenceParty('Bob')];
    const next = () => bob.device.open(alice.write('bob')[0] ?? assert.fail()).said;
    alice.link(spare(0).card);
    meet(alice, bob);
    say(bob, 'alice', alice);
    assert.equal(next(), undefined);
    bob.device.forgetSessions();
    say(bob, 'alice', alice);
    say(alice, 'bob', bob);
    say(bob, 'alice', alice);
    assert.equal(next()?.siblings.length, 1);
  });
});

describe('hearing', () => {
  const NOTHING: Statements = { vouched: [], retired: [], siblings: [], ids: [] };
  const sibling = parseCard(spare(0).card);
  const vouch = { ...NOTHING, vouched: [spare(0).id], siblings: [sibling] };

  /** Has the device say just that, and gives Bob's trust or his error. */
  function utter(alice: ReferenceParty, bob: Party, words: Partial<Statements> | Bytes): string {
    const isRaw = words instanceof Uint8Array;
    alice.device.forcedStatements = isRaw ? words : encodeStatements({ ...NOTHING, ...words });
    return attempt(() => bob.open(alice.device.wrap(parseCard(bob.card).identity, utf8('hi'))));
  }

  function pair(makeBob: MakeParty) {
    const [alice, bob] = [new ReferenceParty('Alice'), makeBob('Bob')];
    meet(alice, bob);
    const acknowledged = () =>
      bob
        .write('alice')
        .map((message) => attempt(() => alice.device.openEntry(message)))
        .find((outcome) => typeof outcome !== 'string')?.said?.ids;
    return { alice, bob, acknowledged };
  }

  bothWays('ignores a frame of epoch 0, even a late or faulty one', (one) => {
    const [alice, bob] = [new ReferenceParty('Alice'), one('Bob')];
    alice.add('bob', bob.card);
    bob.add('alice', alice.card);
    assert.equal(utter(alice, bob, u8(99)), 'unconfirmed');
    assert.equal(utter(alice, bob, { ...vouch, retired: [alice.id] }), 'unconfirmed');
    const late = alice.write('bob');
    say(bob, 'alice', alice);
    assert.equal(utter(alice, bob, {}), 'pinned');
    assert.deepEqual(deliver(late, bob), ['unconfirmed']);
    assert.deepEqual(
      keysAt(bob).map(({ id, retiredBy }) => [id, retiredBy]),
      [[alice.id, []]],
    );
  });

  bothWays('calls a first message from a retired key changed', (one) => {
    const { alice, bob } = pair(one);
    utter(alice, bob, { retired: [alice.id] });
    alice.device.forgetSessions();
    assert.deepEqual(say(alice, 'bob', bob), ['changed']);
  });

  test('goes on in the C++ when the message is refused for its sender', () => {
    const [alice, bob] = [new ReferenceParty('Alice'), new NativeParty('Bob')];
    meet(alice, bob);
    alice.retire(alice.id);
    const [message = assert.fail()] = alice.write('bob');
    assert.throws(() => bob.device.open(message, { from: 'alice' }), { code: 'untrusted_sender' });
    assert.deepEqual(keysAt(bob)[0]?.retiredBy, [alice.id]);
    assert.equal(bob.open(message), 'changed');
  });

  bothWays('rejects faulty statements, and keeps nothing of them', (one) => {
    const { alice, bob } = pair(one);
    const entry = (kind: number, fill: number) => join(u8(kind), new Uint8Array(32).fill(fill));
    const rosterOf = (...entries: Bytes[]) => join(counted(entries), u8(0), u8(0));
    const four = spares.slice(0, 4);
    const badKey = { ...sibling.prekey, key: sibling.prekey.key.with(0, 0xff).with(1, 0xff) };
    const faults: Record<string, Partial<Statements> | Bytes> = {
      'nine vouches': { vouched: strangers(9) },
      '33 retirements': { retired: strangers(33) },
      'ten ids': { ids: strangers(10).map((id) => id.slice(0, 16)) },
      'four siblings': {
        vouched: four.map(({ id }) => id),
        siblings: four.map(({ card }) => parseCard(card)),
      },
      'a sibling outside the roster': { ...vouch, vouched: strangers(1) },
      'a retired sibling': { retired: vouch.vouched, siblings: [sibling] },
      'an invalid prekey': { ...vouch, siblings: [{ ...sibling, prekey: badKey }] },
      'an empty sibling': join(counted([entry(1, 1)]), counted([sized(utf8(''))]), u8(0)),
      'descending order': rosterOf(entry(1, 2), entry(1, 1)),
      'a fingerprint twice': rosterOf(entry(1, 1), entry(2, 1)),
      'an unknown kind': rosterOf(entry(3, 1)),
      'a byte left over': join(encodeStatements(vouch), u8(0)),
      'a byte missing': encodeStatements(vouch).slice(0, -1),
    };
    for (const [fault, words] of Object.entries(faults)) {
      assert.match(
        utter(alice, bob, words),
        /^(malformed|truncated|too_large|invalid_key)$/,
        fault,
      );
    }
    assert.equal(keysAt(bob).length, 1);
  });

  bothWays('acknowledges the whole roster, and skips a sibling of an unknown KEM', (one) => {
    const { alice, bob, acknowledged } = pair(one);
    const listing = { vouched: [bob.id, spare(0).id], retired: [] };
    const roster = counted(listing.vouched.toSorted().map((id) => join(u8(1), unhex(id))));
    const siblings = [
      sized(Uint8Array.of(99, 1, 2)),
      encodeSibling(sibling),
      encodeSibling(sibling),
    ];
    assert.equal(utter(alice, bob, join(roster, counted(siblings), u8(0))), 'verified');
    assert.deepEqual(
      keysAt(bob).map(({ id }) => id),
      [alice.id, spare(0).id].sort(),
    );
    assert.deepEqual(acknowledged(), [rosterId(listing), spare(0).id.slice(0, 16)]);
    assert.equal(acknowledged(), undefined);
  });

  bothWays('owes the last nine ids, and keeps 64 keys', (one) => {
    const { alice, bob, acknowledged } = pair(one);
    const rosters = Array.from({ length: 10 }, (_, index) => ({
      vouched: strangers(8, 8 * index),
      retired: [],
    }));
    for (const roster of rosters) assert.equal(utter(alice, bob, roster), 'verified');
    assert.deepEqual(acknowledged(), rosters.slice(1).map(rosterId));
    const kept = [alice.id, ...strangers(56), ...strangers(8, 56).sort().slice(0, 7)];
    assert.deepEqual(
      keysAt(bob).map(({ id }) => id),
      kept.sort(),
    );
  });

  bothWays('has room for the last key in the order of the roster', (one) => {
    const { alice, bob } = pair(one);
    for (const from of [0, 31]) utter(alice, bob, { retired: strangers(31, from) });
    const [low = '', high = ''] = strangers(2, 100).sort();
    utter(alice, bob, { vouched: [high], retired: [low] });
    const ids = keysAt(bob).map(({ id }) => id);
    assert.deepEqual([ids.includes(high), ids.includes(low)], [true, false]);
  });

  bothWays('follows a chain of eight vouches, and no further', (one) => {
    const { alice, bob } = pair(one);
    let [voucher, speaker] = [alice, alice];
    for (let depth = 1; depth <= 9; depth++) {
      const next = new ReferenceParty(`Depth ${depth}`);
      const words = {
        vouched: [...new Set([voucher.id, next.id])],
        siblings: [parseCard(next.card)],
      };
      assert.equal(utter(speaker, bob, words), 'verified');
      assert.deepEqual(say(bob, 'alice', next), [depth <= 8 ? 'unknown' : null]);
      [voucher, speaker] = [speaker, next];
    }
  });

  bothWays("gives no credit for another person's key", (one) => {
    const { alice, bob } = pair(one);
    const carol = new ReferenceParty('Carol');
    utter(alice, bob, { vouched: [carol.id], siblings: [parseCard(carol.card)] });
    say(bob, 'alice', carol);
    assert.equal(utter(carol, bob, vouch), 'unconfirmed');
    assert.equal(keysAt(bob).length, 2);
  });

  for (const taker of ['vouched', 'added'] as const) {
    bothWays(
      `merges no two people through a key that the new device has ${taker}`,
      (one, other) => {
        const { alice, bob } = pair(taker === 'vouched' ? one : other);
        const sibling = (taker === 'vouched' ? other : one)('Bob too');
        utter(alice, bob, vouch);
        sibling.add('carol', spare(0).card);
        const [old, fresh] = taker === 'vouched' ? [sibling, bob] : [bob, sibling];
        link(old, fresh);
        const pinned = contentsOf(fresh).contacts.map(({ name, keys }) => [
          name,
          keys.filter(({ identity }) => identity).map(({ id }) => id),
        ]);
        assert.deepEqual(pinned, [
          ['alice', [alice.id]],
          ['carol', [spare(0).id]],
        ]);
      },
    );
  }
});
