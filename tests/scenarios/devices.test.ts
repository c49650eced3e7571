// Devices that come, go, and lose their keys or the layer.
import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { texts } from 'pqwrap/signal';
import { text } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { withDevice } from '../../testbed/pqwrap-layer.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { lastShown, shown, unmark } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, marker, markersRead } from './support/secrets.ts';
import {
  accept,
  acquaint,
  acquaintedPair,
  clearInboxes,
  contactOf,
  fingerprintOf,
  layered,
  pairOwnDevices,
  say,
  setPolicy,
  verify,
} from './support/users.ts';

/** Each leaves a device at Bob's address whose pqwrap identity is new. */
const losses = {
  'a reinstall': async (bed: Testbed, bob: Desktop) => {
    await bed.unlink(bob);
    return bed.link(bob.account, layered);
  },
  'a changed identity': async (_: Testbed, bob: Desktop) => {
    await bob.stop();
    rmSync(bob.home, { recursive: true });
    await bob.start(layered);
    return bob;
  },
};

scenario('with two desktops on each side, each of the four reads every message', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const hers = await bed.link(alice.account, layered);
  const his = await bed.link(bob.account, layered);
  await pairOwnDevices(bed, alice, hers);
  await pairOwnDevices(bed, bob, his);
  await acquaint(bed, hers, his);
  await acquaint(bed, alice, bob);
  setPolicy(alice, bob, 'require');
  await say(bed, alice, bob, `${marker} from Alice`);
  await say(bed, his, alice, `${marker} from his laptop`);
  await say(bed, hers, bob, `${marker} from her laptop`);

  assert.deepEqual([alice, hers, bob, his].map(markersRead), [2, 2, 3, 2]);
  assert.equal(shown(bob).at(-1), `${texts.newKey}\n${marker} from her laptop`);
  assertNoLeak(bed);
});

scenario(
  "require binds the other side's second desktop, which reads only transcripts",
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    setPolicy(alice, bob, 'require');
    const laptop = await bed.link(bob.account, layered);
    await pairOwnDevices(bed, bob, laptop);
    await say(bed, alice, bob, marker);
    await say(bed, bob, alice, `${marker}, you say`);
    assert.equal(markersRead(laptop), 1);

    await say(bed, laptop, alice, text('indeed', { quote: { text: marker } }));
    assertNoLeak(bed);
  },
);

scenario('auto: a further device is pinned, with a mark', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const laptop = await bed.link(bob.account, layered);
  await say(bed, laptop, alice, 'my new laptop');
  assert.equal(unmark(lastShown(alice).body), 'my new laptop');
  assert.ok(lastShown(alice).body?.includes(texts.newKey));

  const copies = await say(bed, alice, bob, 'for both');
  assert.deepEqual(copies.formsTo(bob, laptop), ['wrapped', 'wrapped']);
  assert.equal(contactOf(alice, bob).devices.length, 2);
  assert.ok(shown(laptop).at(-1)?.endsWith('for both'));
});

for (const guard of ['require', 'verification'] as const) {
  scenario(`under ${guard} a further device has no layer until it is accepted`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    if (guard === 'require') setPolicy(alice, bob, 'require');
    else verify(alice, bob);
    const laptop = await bed.link(bob.account, layered);
    await acquaint(bed, laptop, alice);
    const waiting = await say(bed, alice, bob, 'before');
    assert.deepEqual(waiting.formsTo(bob, laptop), [
      'wrapped',
      guard === 'require' ? 'notice' : 'stock',
    ]);

    accept(alice, laptop);
    await acquaint(bed, alice, laptop);
    assert.deepEqual((await say(bed, alice, bob, 'after')).formsTo(laptop), ['wrapped']);
    assert.deepEqual(shown(laptop), ['after']);
  });
}

scenario(
  'once a device is verified, require wraps only for verified or accepted ones',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const laptop = await bed.link(bob.account, layered);
    await acquaint(bed, laptop, alice);
    setPolicy(alice, bob, 'require');
    assert.deepEqual((await say(bed, alice, bob, 'one')).formsTo(bob, laptop), [
      'wrapped',
      'wrapped',
    ]);
    verify(alice, bob);
    assert.deepEqual((await say(bed, alice, bob, 'two')).formsTo(bob, laptop), [
      'wrapped',
      'notice',
    ]);
    accept(alice, laptop);
    assert.deepEqual((await say(bed, alice, bob, 'three')).formsTo(laptop), ['wrapped']);
  },
);

scenario('a removed device changes nothing for the others, and lifts no policy', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const laptop = await bed.link(bob.account, layered);
  await acquaint(bed, laptop, alice);
  setPolicy(alice, bob, 'require');
  await bed.unlink(laptop);
  await say(bed, alice, bob, marker);
  assert.deepEqual([shown(bob), shown(laptop)], [[marker], []]);

  await bed.unlink(bob);
  await Promise.allSettled([alice.send(bob, text(marker))]);
  assertNoLeak(bed);
});

for (const [loss, lose] of Object.entries(losses)) {
  scenario(
    `auto: after ${loss} the loss shows, the new key is marked, and talk goes on`,
    async (bed) => {
      const [alice, before] = await acquaintedPair(bed);
      const bob = await lose(bed, before);
      await say(bed, alice, bob, 'for the old key');
      assert.deepEqual(shown(bob), [texts.unreadable]);
      await say(bed, bob, alice, 'it is me again');
      assert.equal(unmark(lastShown(alice).body), 'it is me again');
      assert.ok(lastShown(alice).body?.includes(texts.newKey));

      await acquaint(bed, alice, bob);
      assert.deepEqual((await say(bed, alice, bob, 'for the new key')).formsTo(bob), ['wrapped']);
      assert.deepEqual(shown(bob), ['for the new key']);
    },
  );

  for (const guard of ['require', 'verification'] as const) {
    scenario(`under ${guard}, ${loss} stops sending until it is accepted`, async (bed) => {
      const [alice, before] = await acquaintedPair(bed);
      if (guard === 'require') setPolicy(alice, before, 'require');
      else verify(alice, before);
      const bob = await lose(bed, before);
      await say(bed, bob, alice, 'it is me again');
      assert.equal(unmark(lastShown(alice).body), 'it is me again');
      const accepted = bed.server.accepted;
      await assert.rejects(alice.send(bob, text('too soon')), { code: 'identity_changed' });
      assert.equal(bed.server.accepted, accepted);

      accept(alice, bob);
      await acquaint(bed, alice, bob);
      assert.deepEqual((await say(bed, alice, bob, 'at last')).formsTo(bob), ['wrapped']);
      assert.deepEqual(shown(bob), ['at last']);
      const pinned = contactOf(alice, bob).devices.map(({ identity }) => identity.fingerprint);
      assert.deepEqual(pinned, [fingerprintOf(bob)]);
    });
  }
}

scenario('a device that loses the layer shows one notice, and is never unpinned', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const before = contactOf(alice, bob).devices;
  await bob.start();
  for (const body of ['one', 'two', 'three']) await say(bed, alice, bob, body);
  assert.deepEqual(shown(bob), [texts.notice, 'two', 'three']);
  assert.deepEqual(
    contactOf(alice, bob).devices.map(({ identity, trust }) => [identity, trust]),
    before.map(({ identity }) => [identity, 'pinned']),
  );

  await bob.start(layered);
  clearInboxes(bed);
  await say(bed, alice, bob, 'and now?');
  assert.deepEqual(shown(bob).map(unmark), ['and now?']);
  assert.deepEqual((await say(bed, alice, bob, 'good')).formsTo(bob), ['wrapped']);
});

scenario("a device that loses the layer's session shows the loss, and recovers", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  setPolicy(alice, bob, 'require');
  withDevice(bob, (device) => device.reset(alice.aci));
  await say(bed, alice, bob, `${marker} lost`);
  assert.deepEqual(shown(bob), [texts.unreadable]);

  await acquaint(bed, alice, bob);
  await say(bed, alice, bob, marker);
  assert.deepEqual(shown(bob), [marker]);
  assertNoLeak(bed);
});
