// Someone who has broken Signal's own encryption tries to get a conversation out of require.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { fields } from '../../testbed/beneath.ts';
import { decodePadded, encode, pad, text } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import type { Bytes } from '../../testbed/libsignal.ts';
import { pqwrap } from '../../testbed/pqwrap-layer.ts';
import { fieldValue } from '../../testbed/protobuf.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { forgeries, poseAs, replacing, stripping } from './support/attacker.ts';
import { shown, unmark } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, marker, markersRead } from './support/secrets.ts';
import {
  acquaintedPair,
  contactOf,
  fingerprintOf,
  layered,
  say,
  setPolicy,
} from './support/users.ts';

/** Alice requires the layer, and Bob's has been told so. */
async function boundPair(bed: Testbed): Promise<[Desktop, Desktop]> {
  const [alice, bob] = await acquaintedPair(bed);
  setPolicy(alice, bob, 'require');
  await say(bed, alice, bob, 'from now on');
  return [alice, bob];
}

/** Both write twice, so that receipts and cards have their effect. A send may fail. */
async function keepTalking(bed: Testbed, alice: Desktop, bob: Desktop): Promise<void> {
  for (const [from, to] of [
    [alice, bob],
    [bob, alice],
    [alice, bob],
    [bob, alice],
  ] as const) {
    await Promise.allSettled([from.send(to, text(marker))]);
    await bed.settle();
  }
}

async function mallorysCard(bed: Testbed): Promise<{ card: Bytes; fingerprint: string }> {
  const [mallory, anyone] = [await bed.addUser('Bob', layered), await bed.addUser('Anyone')];
  const { beneath } = (await say(bed, mallory, anyone, 'hi')).crossingTo(anyone);
  const card = fieldValue(decodePadded(beneath), fields.card);
  assert.ok(card);
  return { card, fingerprint: fingerprintOf(mallory) };
}

scenario('stripping cards from the start stops a conversation, and exposes none', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob', layered)];
  alice.tamper = bob.tamper = stripping(fields.card);
  setPolicy(alice, bob, 'require');
  await say(bed, alice, bob, '/pqwrap');
  await say(bed, bob, alice, 'yes, I have it');

  await assert.rejects(alice.send(bob, text(marker)), { code: 'no_card' });
  assertNoLeak(bed);
});

scenario('stripping cards and frames later brings no fall back to stock', async (bed) => {
  const [alice, bob] = await boundPair(bed);
  const [noCards, noFrames] = [stripping(fields.card), stripping(fields.frame)];
  alice.tamper = bob.tamper = (padded, from) => noFrames(noCards(padded, from), from);
  await keepTalking(bed, alice, bob);
  assert.deepEqual([alice, bob].map(markersRead), [0, 0]);

  // Each now takes the other for a device without the layer, until one sends an invitation.
  alice.tamper = bob.tamper = undefined;
  await assert.rejects(alice.send(bob, text(marker)), { code: 'no_card', message: /no longer/ });
  await say(bed, alice, bob, '/pqwrap');
  await keepTalking(bed, alice, bob);
  assert.deepEqual([alice, bob].map(markersRead), [2, 2]);
  assertNoLeak(bed);
});

scenario('a replaced card moves no pin', async (bed) => {
  const { card, fingerprint } = await mallorysCard(bed);
  const [alice, bob] = await boundPair(bed);
  const [swap, noFrames] = [replacing(fields.card, card), stripping(fields.frame)];
  alice.tamper = bob.tamper = swap;
  await keepTalking(bed, alice, bob);
  alice.tamper = bob.tamper = (padded, from) => swap(noFrames(padded, from), from);
  await keepTalking(bed, alice, bob);

  const pinned = (user: Desktop, other: Desktop) =>
    contactOf(user, other)
      .devices.filter(({ trust }) => trust !== 'changed')
      .map(({ identity }) => identity.fingerprint);
  assert.deepEqual(pinned(alice, bob), [fingerprintOf(bob)]);
  assert.deepEqual(pinned(bob, alice), [fingerprintOf(alice)]);
  const known = [...contactOf(alice, bob).devices, ...contactOf(bob, alice).devices];
  assert.ok(
    known.some(({ identity }) => identity.fingerprint === fingerprint),
    'it never came',
  );
  assertNoLeak(bed);
});

for (const side of ['who requires', 'who is bound'] as const) {
  scenario(
    `an attacker with a new key at the address of the user ${side} reads nothing`,
    async (bed) => {
      const [alice, bob] = await boundPair(bed);
      const [victim, writer] = side === 'who requires' ? [alice, bob] : [bob, alice];
      await victim.start({ layer: pqwrap({ home: `${victim.home}-attacker` }) });
      await say(bed, victim, writer, 'I have a new key');
      await say(bed, victim, writer, 'trust me');

      await assert.rejects(writer.send(victim, text(marker)), { code: 'identity_changed' });
      await bed.settle();
      assert.equal(markersRead(victim), 0);
      assertNoLeak(bed);
    },
  );

  scenario(`a device added to the account of the user ${side} reads nothing`, async (bed) => {
    const [alice, bob] = await boundPair(bed);
    const [owner, other] = side === 'who requires' ? [alice, bob] : [bob, alice];
    const added = await bed.link(owner.account, layered);
    for (const to of [other, owner, other, owner]) await say(bed, added, to, 'let me in');
    await keepTalking(bed, alice, bob);

    assert.deepEqual([alice, bob, added].map(markersRead), [2, 2, 0]);
    assert.equal(shown(added).filter((body) => body.endsWith(texts.withheld)).length, 4);
    assertNoLeak(bed);
  });
}

for (const forgery of forgeries) {
  scenario(`a forgery (${forgery}) does not lift the other side's require`, async (bed) => {
    const [alice, bob] = await boundPair(bed);
    await poseAs(bed, { victim: alice, target: bob, forgery }, () =>
      alice.send(bob, text('back to auto')),
    );
    await say(bed, bob, alice, marker);

    assert.equal(unmark(shown(bob).at(-1)), 'back to auto');
    assert.equal(shown(alice).at(-1), marker);
    assertNoLeak(bed);
  });
}

scenario('a frame that is sent again from another address is not shown', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed, 'seal');
  const mallory = await bed.addUser('Mallory');
  const { beneath } = (await say(bed, alice, bob, marker)).crossingTo(bob);
  await say(bed, mallory, bob, decodePadded(beneath));

  assert.deepEqual(shown(bob), [marker, texts.unreadable]);
});

scenario(
  'a frame from before require, held back and delivered late, does not lift it',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    bob.tamper = stripping(fields.frame);
    const { beneath } = (await say(bed, alice, bob, 'held back')).crossingTo(bob);
    bob.tamper = undefined;
    setPolicy(alice, bob, 'require');
    await say(bed, alice, bob, 'from now on');
    bob.tamper = () => beneath;
    await say(bed, alice, bob, 'its place is taken');
    bob.tamper = undefined;
    // The layer opened it. The client then dropped it, for the time on its envelope.
    assert.match(bob.errors.splice(0)[0]?.message ?? '', /timestamp/);

    await say(bed, bob, alice, marker);
    assertNoLeak(bed);
  },
);

scenario('text that is put beside a genuine frame is not shown', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  alice.tamper = bob.tamper = (padded) =>
    pad(encode({ ...text('forged'), $unknown: decodePadded(padded).$unknown }));
  await say(bed, alice, bob, 'genuine');

  assert.deepEqual([shown(bob), shown(alice)], [['genuine'], []]);
});
