// Release 1.0's layer and this one talk, and this one carries on where 1.0 stopped.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { text } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { modes, pqwrap } from '../../testbed/pqwrap-layer.ts';
import type { Mode } from '../../testbed/pqwrap-layer.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { command } from './support/command.ts';
import { shown } from './support/content.ts';
import { byTurns } from './support/scenario.ts';
import { assertNoLeak, everyKind, marker, markersRead } from './support/secrets.ts';
import { onRelease1, scenarioWithRelease1 } from './support/upgrade.ts';
import {
  acquaint,
  acquaintedPair,
  clearInboxes,
  contactOf,
  layered,
  pairOwnDevices,
  say,
  setPolicy,
  verify,
} from './support/users.ts';
import { chat, deliver, reachesPhones, write } from './support/window.ts';

const scenario = byTurns(scenarioWithRelease1);

/** Alice has the release that is named, and Bob the other. They have not met. */
async function mixedPair(
  bed: Testbed,
  hers: string,
  mode: Mode = 'session',
): Promise<[Desktop, Desktop]> {
  const [old, current] = [onRelease1(mode), { layer: pqwrap({ mode }) }];
  const [alice, bob] = hers === '1.0' ? [old, current] : [current, old];
  return [await bed.addUser('Alice', alice), await bed.addUser('Bob', bob)];
}

for (const release of ['1.0', 'this release']) {
  for (const mode of modes) {
    scenario(
      `${release} begins in ${mode} mode, binds the other by require, and lifts it`,
      async (bed) => {
        const [alice, bob] = await mixedPair(bed, release, mode);
        await acquaint(bed, alice, bob);
        verify(alice, bob);
        verify(bob, alice);
        assert.deepEqual((await say(bed, alice, bob, 'there')).formsTo(bob), ['wrapped']);
        assert.deepEqual((await say(bed, bob, alice, 'and back')).formsTo(alice), ['wrapped']);
        assert.deepEqual([shown(bob), shown(alice)], [['there'], ['and back']]);

        setPolicy(alice, bob, 'require');
        const { kinds, secrets } = await everyKind(alice);
        for (const content of Object.values(kinds)) await alice.send(bob, content);
        await bed.settle();
        await deliver(bed, bob, alice, marker);
        assert.deepEqual([markersRead(bob), markersRead(alice)], [Object.keys(kinds).length, 1]);
        assertNoLeak(bed, secrets);

        setPolicy(alice, bob, 'auto');
        await deliver(bed, alice, bob, 'never mind');
        assert.ok(await reachesPhones(bed, bob, alice));
      },
    );
  }

  scenario(
    `${release} invites the other, and their group goes from auto to require`,
    async (bed) => {
      const [alice, bob] = await mixedPair(bed, release);
      const sam = await bed.addUser('Sam');
      setPolicy(alice, bob, 'require');
      await deliver(bed, alice, bob, '/pqwrap');
      await deliver(bed, alice, bob, marker);
      assert.equal(shown(bob).at(-1), marker);

      const group = await bed.createGroup([alice, bob, sam].map(({ account }) => account));
      for (const member of [alice, bob])
        assert.ok((await say(bed, member, group, 'open')).bySenderKey);
      setPolicy(alice, group, 'require');
      for (const member of [alice, bob]) await deliver(bed, member, group, marker);

      for (const member of [alice, bob]) {
        assert.deepEqual(await chat(member, group), ['open', 'open', marker, marker]);
      }
      assert.deepEqual(await chat(sam, group), ['open', 'open', texts.withheld, texts.withheld]);
      assertNoLeak(bed);
    },
  );
}

scenario(
  'a new desktop heeds the notices of our own 1.0 desktop, and then pairs with it',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed, onRelease1());
    setPolicy(alice, bob, 'require');
    const laptop = await bed.link(alice.account, layered);
    await deliver(bed, alice, bob, marker);
    await write(bed, laptop, bob, marker);
    await pairOwnDevices(bed, alice, laptop);
    await deliver(bed, alice, bob, marker);

    assert.deepEqual(shown(laptop), [marker]);
    assertNoLeak(bed);
  },
);

for (const mode of modes) {
  scenario(`a live conversation in ${mode} mode goes on as each side upgrades`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed, onRelease1(mode));
    const group = await bed.createGroup([alice.account, bob.account]);
    verify(alice, bob);
    verify(bob, alice);
    for (const place of [bob, group]) {
      setPolicy(alice, place, 'require');
      await deliver(bed, alice, place, marker);
    }

    for (const [user, other] of [
      [bob, alice],
      [alice, bob],
    ] as const) {
      const before = [contactOf(user, other), contactOf(user, group)];
      await user.stop();
      clearInboxes(bed);
      await other.send(user, text(`${marker} on its way`));
      user.layer = pqwrap({ mode });
      assert.deepEqual([contactOf(user, other), contactOf(user, group)], before);
      await user.start({ layer: user.layer });
      await bed.settle();
      for (const place of [other, group]) await deliver(bed, user, place, marker);

      assert.deepEqual([shown(user), shown(other)], [[`${marker} on its way`], [marker, marker]]);
    }
    assertNoLeak(bed);
  });
}

scenario('what 1.0 sent under require stays inside when this release resends it', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed, onRelease1());
  const carol = await bed.addUser('Carol');
  setPolicy(alice, bob, 'require');
  const photo = await alice.client.upload(Buffer.from('a photo'), 'image/png');
  await bob.client.loseSessions(alice.aci);
  await bob.stop();
  await alice.send(bob, text(marker, { attachments: [photo] }));
  setPolicy(alice, bob, 'auto');
  await alice.start(layered);
  await bob.start(onRelease1());
  await bed.settle();
  await write(bed, alice, carol, text('the same photo', { attachments: [photo] }));

  assert.deepEqual(shown(bob), [marker]);
  assertNoLeak(bed, [marker, photo.key ?? marker]);
});

scenario(
  'a newer command that meets a running 1.0 layer loses no message, and says what to do',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed, onRelease1());
    await alice.start({ ...onRelease1(), ownProcess: true });
    await deliver(bed, bob, alice, 'before');
    await assert.rejects(command({ home: alice.home }, 'policy', bob.aci, 'require'), {
      stderr: /pqwrap-signal install/,
    });
    await deliver(bed, bob, alice, 'meanwhile');
    await deliver(bed, alice, bob, 'it still sends');

    await alice.start(layered);
    await command(alice, 'policy', bob.aci, 'require');
    await deliver(bed, bob, alice, 'after');
    assert.deepEqual(
      [shown(alice), shown(bob)],
      [['before', 'meanwhile', 'after'], ['it still sends']],
    );
    assert.deepEqual(alice.undecryptable, []);
  },
);

scenario(
  '1.0 does not start on a home that a newer command has opened, and messages wait',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed, onRelease1());
    await alice.stop();
    await command({ home: alice.home }, 'policy', bob.aci, 'require');
    await deliver(bed, bob, alice, 'meanwhile');
    await assert.rejects(alice.start({ ...onRelease1(), ownProcess: true }), /newer pqwrap/);

    await alice.start(layered);
    await bed.settle();
    assert.deepEqual(shown(alice), ['meanwhile']);
  },
);
