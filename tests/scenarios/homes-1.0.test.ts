// Release 1.0 is led into each of its wrong states, and seen to be there. Then the user upgrades.
import assert from 'node:assert/strict';
import { recipientOf } from '../../testbed/desktop.ts';
import { pqwrap } from '../../testbed/pqwrap-layer.ts';
import { shown } from './support/content.ts';
import { demandersIn, override } from './support/demands.ts';
import { assertNoLeak, leaks, marker, markersRead } from './support/secrets.ts';
import {
  addVerifyRequire,
  assertUnbound,
  copycatOf,
  demandByReceipts,
  demandInGroup,
  impostorCalled,
  intruderByNumber,
  invitedByNumber,
  isReached,
  layerLosses,
  openedAfterTheft,
  powersOf,
  strangerTo,
} from './support/situations.ts';
import { onRelease1, scenarioWithRelease1 as scenario } from './support/upgrade.ts';
import {
  acquaint,
  acquaintedPair,
  contactOf,
  fingerprintOf,
  layered,
  pairOwnDevices,
  setPolicy,
  verify,
} from './support/users.ts';
import { deliver, reachesPhones, retryAll, storiesOn, textStory, write } from './support/window.ts';

const old = onRelease1();

scenario(
  'a key that was pinned at our own account through our number loses its powers',
  async (bed) => {
    const [user, friend] = await acquaintedPair(bed, old);
    setPolicy(user, friend, 'require');
    const intruder = await intruderByNumber(bed, user, old);
    assert.deepEqual(await powersOf(bed, intruder, { user, friend }), {
      reads: true,
      forges: true,
    });

    await user.start(layered);
    assert.deepEqual(await powersOf(bed, intruder, { user, friend }), {
      reads: false,
      forges: false,
    });
    assert.deepEqual(
      contactOf(user, user).devices.map(({ trust }) => trust),
      ['changed'],
    );
  },
);

scenario('a desktop of our own that the user accepted keeps them', async (bed) => {
  const [user, friend] = await acquaintedPair(bed, old);
  const laptop = await bed.link(user.account, old);
  await pairOwnDevices(bed, user, laptop);
  setPolicy(user, friend, 'require');

  await user.start(layered);
  await deliver(bed, user, friend, marker);
  assert.deepEqual(shown(laptop), [marker]);
});

scenario(
  "a verified key and its require leave the stranger whose card's name drew them in",
  async (bed) => {
    const [alice, bob] = [await bed.addUser('Alice', old), await bed.addUser('Bob Smith', old)];
    const impostor = await impostorCalled(bed, 'Bob', alice, old);
    await addVerifyRequire(alice, 'bob', bob);
    await acquaint(bed, alice, bob);
    assert.equal(contactOf(alice, 'bob').address, impostor.aci);
    assert.ok(await reachesPhones(bed, alice, bob));

    await alice.start(layered);
    await write(bed, alice, bob, `${marker} at once`);
    await acquaint(bed, bob, alice);
    await deliver(bed, alice, bob, marker);
    assertNoLeak(bed);
    const { address, devices } = contactOf(alice, 'bob');
    assert.equal(address, bob.aci);
    assert.deepEqual(
      devices.map(({ identity, trust }) => [identity.fingerprint, trust]),
      [[fingerprintOf(bob), 'verified']],
    );
  },
);

scenario(
  'require that was stranded on a number reaches the account',
  async (bed) => {
    const [alice, bob] = await invitedByNumber(bed, old, old);
    await deliver(bed, bob, alice, 'I have it');
    assert.ok(await reachesPhones(bed, alice, bob));

    await alice.start(layered);
    await deliver(bed, alice, bob, marker);
    assert.equal(markersRead(bob), 1);
    assertNoLeak(bed);
  },
  { facts: true },
);

scenario("a device that showed Bob's card is given no more frames", async (bed) => {
  const [alice, owner] = await acquaintedPair(bed, old);
  verify(alice, owner);
  setPolicy(alice, owner, 'require');
  const copycat = await copycatOf(bed, owner, alice);
  const steal = () =>
    openedAfterTheft(bed, { copycat, owner }, async () => {
      for (let count = 0; count < 3; count++) await deliver(bed, alice, owner, marker);
    });
  assert.equal(await steal(), 3);

  await alice.start(layered);
  assert.deepEqual([await steal(), markersRead(owner)], [0, 6]);
});

scenario("a stranger's demand stops stories and transcripts no longer", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed, old);
  await demandByReceipts(bed, await strangerTo(bed, alice, old), alice);
  await deliver(bed, alice, [bob], textStory('cut off'));
  assert.deepEqual(storiesOn(alice.account.phone), []);

  await alice.start(layered);
  await assertUnbound(bed, alice, bob);
});

for (const facts of [true, false]) {
  scenario(
    `an outsider's demand in a group is ${facts ? 'void' : 'named'}`,
    async (bed) => {
      const [alice, bob] = await acquaintedPair(bed, old);
      const group = await bed.createGroup([alice.account, bob.account]);
      const mallory = await strangerTo(bed, alice, old);
      await demandInGroup(bed, mallory, { ...group, members: [recipientOf(alice.account)] });
      assert.equal(await reachesPhones(bed, alice, group), false);

      await alice.start(layered);
      if (!facts) {
        assert.deepEqual(demandersIn(alice, group), [mallory.aci]);
        override(alice, group, mallory);
      } else {
        // It is written while the window still says require, and that is what it gets.
        assert.equal(await reachesPhones(bed, alice, group), false);
      }
      assert.ok(await reachesPhones(bed, alice, group));
    },
    { facts },
  );
}

scenario('a demand from a peer in seal mode is named, and lifted once it upgrades', async (bed) => {
  const [alice, bob] = [
    await bed.addUser('Alice', old),
    await bed.addUser('Bob', onRelease1('seal')),
  ];
  await acquaint(bed, alice, bob);
  for (const policy of ['require', 'auto'] as const) {
    setPolicy(bob, alice, policy);
    await deliver(bed, bob, alice, `now ${policy}`);
  }
  assert.equal(await reachesPhones(bed, alice, bob), false);

  await alice.start(layered);
  assert.deepEqual(demandersIn(alice, bob), [bob.aci]);
  // Anyone could have made the frames that 1.0 seals, so they must lift nothing.
  await deliver(bed, bob, alice, 'auto, sealed');
  assert.equal(await reachesPhones(bed, alice, bob), false);

  await bob.start({ layer: pqwrap({ mode: 'seal' }) });
  for (const body of ['a handshake', 'still auto']) await deliver(bed, bob, alice, body);
  assert.ok(await reachesPhones(bed, alice, bob));
});

for (const [loss, lose] of Object.entries(layerLosses)) {
  scenario(`a desktop that ${loss} under 1.0 gets texts and calls again`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed, old);
    const device = await lose(bed, bob);
    assert.deepEqual(await isReached(bed, alice, device), { reads: false, rings: false });

    await alice.start(layered);
    assert.deepEqual(await isReached(bed, alice, device), { reads: true, rings: true });
  });
}

for (const relaxed of ['before', 'after'] as const) {
  scenario(
    `text that 1.0 left pending stays inside if the policy is relaxed ${relaxed} Signal starts`,
    async (bed) => {
      const [alice, bob] = [await bed.addUser('Alice', old), await bed.addUser('Bob')];
      setPolicy(alice, bob, 'require');
      for (const body of [marker, `${marker}, held up`]) {
        assert.equal((await write(bed, alice, bob, body)).status, 'pending');
      }

      await alice.stop();
      if (relaxed === 'after') await alice.start(layered);
      setPolicy({ home: alice.home }, bob, 'auto');
      await alice.start(layered);
      await retryAll(bed, alice);
      assert.deepEqual(leaks(bed), []);
      await deliver(bed, alice, bob, 'the conversation is free again');
    },
  );
}
