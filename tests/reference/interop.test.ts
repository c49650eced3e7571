// The reference and the C++ in conversation. PQWRAP_INTEROP_SEEDS sets the number of random ones.
import assert from 'node:assert/strict';
import { describe, test, type TestContext } from 'node:test';

import { Device } from 'pqwrap';

import { encodeCard, fingerprint, parseCard, safetyNumber } from './card.ts';
import { chaos } from './chaos.ts';
import { DAY, ReferenceDevice } from './device.ts';
import { ALL_KEMS, type Kem } from './kem.ts';
import { parseMessage } from './message.ts';
import { binaryCard, NativeSide } from './native-side.ts';
import { hex, type Bytes } from './notation.ts';
import { ReferenceSide } from './reference-side.ts';
import { alternate, connect, conversation, expiredCard, fails, lostPrekey } from './scenarios.ts';
import { recover, say, SCENARIOS, type Side } from './scenarios.ts';

const SEEDS = Number(process.env.PQWRAP_INTEROP_SEEDS ?? 4);

interface Setup {
  kems?: [native: Kem, reference: Kem];
  /** Changes each card on its way to the other side. */
  alter?: (card: Bytes) => Bytes;
}

function meet(t: TestContext, { kems, alter = (card) => card }: Setup = {}) {
  const device = new ReferenceDevice({ name: 'Renée', kem: kems?.[1] ?? 'ml-kem-768' });
  const native = new NativeSide(kems?.[0] ?? 'ml-kem-768', alter(device.card()));
  t.after(() => native.close());
  return { native, reference: new ReferenceSide(device, alter(binaryCard(native.device))) };
}

/** Runs it with each implementation as the first side. */
function bothWays(name: string, scenario: (a: Side, b: Side) => void, setup?: Setup): void {
  test(`${name}, the C++ first`, (t) => {
    const { native, reference } = meet(t, setup);
    scenario(native, reference);
  });
  test(`${name}, the reference first`, (t) => {
    const { native, reference } = meet(t, setup);
    scenario(reference, native);
  });
}

function withStrangePrekey(daysLeft: number): Setup {
  const { key } = parseCard(new ReferenceDevice({ name: '', kem: 'ml-kem-768' }).card()).prekey;
  const expiry = Math.floor(Date.now() / 1000) + daysLeft * DAY;
  return { alter: (card) => encodeCard({ ...parseCard(card), prekey: { key, expiry } }) };
}

describe('cards', () => {
  for (const kem of ALL_KEMS) {
    test(`give the same fingerprints and safety number with ${kem}`, (t) => {
      const { native, reference } = meet(t, { kems: [kem, kem] });
      assert.equal(native.device.identity().fingerprint, hex(fingerprint(reference.peer)));
      const lines = native.device
        .safetyNumbers('peer')
        .flatMap(({ first, second }) => [first, second])
        .map(({ identity, digits }) => ({ name: identity.name, digits: digits.replace(/ /g, '') }));
      assert.deepEqual(lines, safetyNumber(reference.device.identity, reference.peer));
    });

    test(`are refused alike for a bad name, key or expiry with ${kem}`, (t) => {
      const native = Device.create();
      t.after(() => native.close());
      const { identity, prekey } = parseCard(new ReferenceDevice({ name: 'Bob', kem }).card());
      const overModulus = identity.key.with(0, 0xff).with(1, 0xff);
      const smallOrder = identity.key.slice().fill(0, -32);
      const bad = [
        { identity: { ...identity, name: 'a\u202eb' }, prekey },
        { identity: { ...identity, name: 'x'.repeat(129) }, prekey },
        { identity: { ...identity, key: overModulus }, prekey },
        { identity, prekey: { ...prekey, key: kem === 'x-wing' ? smallOrder : overModulus } },
        { identity, prekey: { ...prekey, expiry: 253_402_300_800 } },
      ];
      for (const card of bad.map(encodeCard)) {
        assert.throws(() => parseCard(card), { code: /^(malformed|invalid_key|too_large)$/ });
        assert.throws(() => native.addContact('bob', card), { name: 'PqwrapError' });
      }
      assert.equal(native.addContact('bob', encodeCard({ identity, prekey })).name, 'Bob');
    });
  }
});

describe('five rekeys', () => {
  const fiveRekeys = (a: Side, b: Side) => {
    conversation(a, b);
    assert.equal(parseMessage(alternate(a, b, 9)).epoch, 6);
  };
  for (const native of ALL_KEMS) {
    for (const reference of ALL_KEMS) {
      bothWays(`${native} with ${reference}`, fiveRekeys, { kems: [native, reference] });
    }
  }
});

describe('scenarios', () => {
  for (const [name, scenario] of Object.entries(SCENARIOS)) bothWays(name, scenario);
  bothWays('an expired card', expiredCard, withStrangePrekey(-1));
  bothWays('a lost prekey', lostPrekey, withStrangePrekey(10));

  bothWays('an offer that is lost until the 256th frame', (a, b) => {
    connect(a, b);
    alternate(b, a, 2);
    for (let frame = 1; frame <= 128; frame++) b.send('lost');
    const sizes = Array.from({ length: 128 }, () => say(b, a, 'one way').length);
    assert.equal(
      sizes.findIndex((size) => size > 1000),
      127,
    );
    assert.equal(parseMessage(alternate(a, b, 2)).epoch, 3);
  });

  bothWays('more lost frames than keys are kept', (a, b) => {
    connect(a, b);
    const lost = Array.from({ length: 2600 }, (_, index) => a.send(String(index)));
    say(a, b, 'overtaking');
    const outcomes = [511, 512, 551, 552].map((index) => b.receive(lost[index] ?? assert.fail()));
    assert.deepEqual(
      outcomes.map((outcome) => ('text' in outcome ? outcome.text : outcome.error)),
      ['511', 'out_of_step', 'out_of_step', '552'],
    );
  });

  test('the C++ forgets a session whose opening it has recorded', (t) => {
    const { native, reference } = meet(t);
    say(reference, native, 'hello', false);
    native.device.reset('peer');
    fails(native, reference.send('again'), 'unknown_session');
    recover(native, reference);
  });

  test('the reference forgets a session whose opening it has recorded', (t) => {
    const { native, reference } = meet(t);
    say(native, reference, 'hello', false);
    reference.device.forgetSessions();
    fails(reference, native.send('again'), 'unknown_session');
    recover(reference, native);
  });

  test('a prekey announced in a session starts the next one', (t) => {
    const { native, reference } = meet(t);
    connect(native, reference);
    reference.device.now += 31 * DAY;
    alternate(reference, native, 2);
    const { prekey } = parseCard(reference.device.card());
    const [known] = native.device.contact('peer').devices;
    assert.deepEqual(known?.prekeyExpires, new Date(prekey.expiry * 1000));

    reference.device.state.prekeys.shift();
    native.device.reset('peer');
    say(native, reference, 'under the new prekey', false);
  });
});

describe('a bad network', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    bothWays(`seed ${seed}`, chaos(seed, false));
    bothWays(`seed ${seed} with rollbacks`, chaos(seed, true));
  }
});
