// A second Desktop that the first has linked, and a Desktop that is lost.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { text } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { withDevice } from '../../testbed/pqwrap-layer.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { lastShown, shown, unmark } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, marker, markersRead } from './support/secrets.ts';
import {
  acquaint,
  acquaintedPair,
  clearInboxes,
  contactOf,
  fingerprintOf,
  layered,
  say,
  setPolicy,
  verify,
} from './support/users.ts';

/** Alice and Bob have verified each other, and she requires the layer. */
async function verifiedPair(bed: Testbed): Promise<[alice: Desktop, bob: Desktop]> {
  const [alice, bob] = await acquaintedPair(bed);
  verify(alice, bob);
  verify(bob, alice);
  setPolicy(alice, bob, 'require');
  return [alice, bob];
}

/** A new Desktop of the owner's shows its key to the first, and the user links it from there. */
async function linkedTo(bed: Testbed, first: Desktop): Promise<Desktop> {
  const second = await bed.link(first.account, layered);
  await say(bed, second, first, 'a note to self');
  const key = fingerprintOf(second);
  const made = withDevice(first, (device) => device.prepareLink(key));
  withDevice(first, (device) => device.link(key));
  assert.equal(withDevice(second, (device) => device.prepareLink(made.bundle)).number, made.number);
  withDevice(second, (device) => device.link(made.bundle));
  return second;
}

/** The same, and Bob has had a session with it since. */
async function knownLaptop(bed: Testbed, alice: Desktop, bob: Desktop): Promise<Desktop> {
  const laptop = await linkedTo(bed, alice);
  await say(bed, alice, bob, 'I have a laptop');
  await acquaint(bed, bob, laptop);
  return laptop;
}

function trustIn(user: Desktop, other: Desktop): string | undefined {
  const key = fingerprintOf(other);
  return contactOf(user, other).devices.find(({ identity }) => identity.fingerprint === key)?.trust;
}

function retire(user: Desktop, lost: Desktop): void {
  const key = fingerprintOf(lost);
  withDevice(user, (device) => device.retire(key));
}

scenario('a linked Desktop is trusted by a verified contact, with no comparison', async (bed) => {
  const [alice, bob] = await verifiedPair(bed);
  const laptop = await knownLaptop(bed, alice, bob);
  assert.deepEqual([trustIn(bob, laptop), trustIn(laptop, bob)], ['verified', 'verified']);
  const news = withDevice(bob, (device) => device.takeNews());
  assert.deepEqual(
    news.map(({ change, device, by }) => [change, device.fingerprint, by.fingerprint]),
    [['vouched', fingerprintOf(laptop), fingerprintOf(alice)]],
  );

  await say(bed, bob, alice, `${marker} to both`);
  await say(bed, laptop, bob, `${marker} from the laptop`);
  assert.deepEqual(shown(laptop), [`${marker} to both`]);
  assert.deepEqual(shown(bob), [`${marker} from the laptop`]);
  assert.deepEqual(shown(alice), [`${marker} to both`, `${marker} from the laptop`]);
  assertNoLeak(bed);
});

scenario('a linked Desktop follows every require from its first message', async (bed) => {
  const [alice, bob] = await verifiedPair(bed);
  const [carol, dave] = [await bed.addUser('Carol', layered), await bed.addUser('Dave', layered)];
  await acquaint(bed, alice, carol);
  await acquaint(bed, alice, dave);
  setPolicy(carol, alice, 'require');
  await say(bed, carol, alice, 'I insist');
  const group = await bed.createGroup([alice.account, dave.account]);
  setPolicy(alice, group, 'require');

  const laptop = await linkedTo(bed, alice);
  clearInboxes(bed);
  for (const to of [bob, carol, group]) await say(bed, laptop, to, marker);
  assertNoLeak(bed);
  assert.deepEqual([bob, carol, dave].map(markersRead), [1, 1, 1]);
  await say(bed, laptop, dave, 'under auto');
  assert.equal(shown(dave.account.phone).at(-1), 'under auto');
});

scenario('a device that nobody has linked still waits', async (bed) => {
  const [alice, bob] = await verifiedPair(bed);
  const laptop = await knownLaptop(bed, alice, bob);
  const intruder = await bed.link(alice.account, layered);
  const card = withDevice(laptop, (device) => device.card());
  withDevice(intruder, (device) => {
    device.link(card);
    device.retire(fingerprintOf(laptop));
  });
  await acquaint(bed, intruder, bob);
  await say(bed, bob, alice, marker);
  assert.deepEqual([trustIn(bob, intruder), trustIn(bob, laptop)], ['changed', 'verified']);
  assert.deepEqual([intruder, laptop].map(markersRead), [0, 1]);
});

for (const policy of ['require', 'auto'] as const) {
  scenario(`under ${policy} a retired Desktop gets a notice, and its text a mark`, async (bed) => {
    const [alice, bob] = await verifiedPair(bed);
    setPolicy(alice, bob, policy);
    const laptop = await knownLaptop(bed, alice, bob);
    retire(laptop, alice);
    await say(bed, laptop, bob, `${marker}: my desktop is stolen`);
    await say(bed, bob, alice, marker);
    assert.equal(markersRead(alice), 0);
    assert.equal(lastShown(alice).body, texts.withheld);
    assert.deepEqual(shown(laptop), [marker]);

    await say(bed, alice, bob, 'it is still me');
    assert.equal(unmark(lastShown(bob).body), 'it is still me');
  });
}

scenario('Desktops that retire each other stop sending until one is verified', async (bed) => {
  const [alice, bob] = await verifiedPair(bed);
  const laptop = await knownLaptop(bed, alice, bob);
  retire(alice, laptop);
  retire(laptop, alice);
  await say(bed, alice, bob, 'from the thief');
  await say(bed, laptop, bob, 'from the owner');
  await assert.rejects(bob.send(alice, text(marker)), { code: 'identity_changed' });

  verify(bob, laptop);
  clearInboxes(bed);
  await say(bed, bob, alice, marker);
  assert.deepEqual([alice, laptop].map(markersRead), [0, 1]);
  assertNoLeak(bed);
});
