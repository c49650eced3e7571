import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { text, unpad } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { poseAs } from './support/attacker.ts';
import { lastShown, shown, unmark } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, everyKind, marker, markersRead } from './support/secrets.ts';
import { acquaint, acquaintedPair, contactOf, layered, say, setPolicy } from './support/users.ts';

const accountsOf = (...users: Desktop[]) => users.map(({ account }) => account);

/** Alice, Bob and Carol have the layer and know each other. Sam has a stock client. */
async function fourMembers(bed: Testbed) {
  const [alice, bob] = await acquaintedPair(bed);
  const [carol, sam] = [await bed.addUser('Carol', layered), await bed.addUser('Sam')];
  await acquaint(bed, alice, carol);
  await acquaint(bed, bob, carol);
  const group = await bed.createGroup(accountsOf(alice, bob, carol, sam));
  return { alice, bob, carol, sam, group };
}

scenario('auto: a group goes by sender key, as is, while members join and leave', async (bed) => {
  const { alice, bob, carol, sam, group } = await fourMembers(bed);
  // A contact's policy is not the group's.
  setPolicy(alice, bob, 'require');
  const { above, beneath } = (await say(bed, alice, group, 'one')).bySenderKey ?? {};
  assert.ok(above && beneath);
  assert.deepEqual(unpad(beneath), unpad(above));

  const dave = await bed.addUser('Dave', layered);
  await bed.setMembers(group, accountsOf(alice, bob, carol, sam, dave));
  assert.ok((await say(bed, alice, group, 'two')).bySenderKey);
  await bed.setMembers(group, accountsOf(alice, bob, sam, dave));
  assert.ok((await say(bed, alice, group, 'three')).bySenderKey);
  await say(bed, sam, group, 'four');

  for (const device of [bob, bob.account.phone, sam.account.phone]) {
    assert.deepEqual(shown(device), ['one', 'two', 'three', 'four']);
  }
  assert.deepEqual(
    [shown(carol), shown(dave)],
    [
      ['one', 'two'],
      ['two', 'three', 'four'],
    ],
  );
});

scenario('require: a group refuses sender keys, and no kind leaks', async (bed) => {
  const { alice, bob, carol, sam, group } = await fourMembers(bed);
  setPolicy(alice, group, 'require');
  const { kinds, secrets } = await everyKind(alice);
  const copies = await say(bed, alice, group, 'the first');
  assert.equal(copies.bySenderKey, undefined);
  assert.deepEqual(copies.formsTo(bob, carol, sam), ['wrapped', 'wrapped', 'notice']);
  for (const content of Object.values(kinds)) await say(bed, alice, group, content);

  const count = Object.keys(kinds).length;
  assert.deepEqual([bob, carol, sam].map(markersRead), [count, count, 0]);
  assert.deepEqual(lastShown(sam).groupV2?.masterKey, Uint8Array.from(group.masterKey));
  assert.deepEqual(new Set(shown(sam)), new Set([texts.withheld]));
  assertNoLeak(bed, secrets);
});

scenario(
  "require: one member's policy binds the others' replies, in that group only",
  async (bed) => {
    const { alice, bob, carol, group } = await fourMembers(bed);
    await say(bed, bob, group, 'Bob has handed out his sender key');
    setPolicy(alice, group, 'require');
    await say(bed, alice, group, marker);
    const reply = await say(bed, bob, group, text(marker, { quote: { text: marker } }));

    assert.deepEqual(reply.formsTo(alice, carol), ['wrapped', 'wrapped']);
    assert.deepEqual([shown(alice).at(-1), shown(carol).at(-1)], [marker, marker]);
    assert.equal(contactOf(bob, group).peerRequires, true);
    assert.deepEqual((await say(bed, bob, alice, 'aside')).formsTo(alice.account.phone), ['stock']);
    assertNoLeak(bed);
  },
);

scenario(
  'require: a newcomer is let in once cards have crossed, and a leaver is not',
  async (bed) => {
    const { alice, bob, carol, sam, group } = await fourMembers(bed);
    setPolicy(alice, group, 'require');
    const dave = await bed.addUser('Dave', layered);
    await bed.setMembers(group, accountsOf(alice, bob, carol, sam, dave));
    await say(bed, alice, group, `${marker} one`);
    await bed.setMembers(group, accountsOf(alice, bob, sam, dave));
    await say(bed, alice, group, `${marker} two`);
    await say(bed, dave, group, `${marker} from Dave`);

    assert.ok(shown(dave)[0]?.endsWith(texts.withheld));
    assert.deepEqual(shown(dave).slice(1), [`${marker} two`]);
    assert.deepEqual(shown(carol), [`${marker} one`]);
    assert.deepEqual(shown(alice), [`${marker} from Dave`]);
    assert.deepEqual(shown(bob).slice(0, 2), [`${marker} one`, `${marker} two`]);
    assertNoLeak(bed);
  },
);

scenario('require: a group message that is resent stays inside', async (bed) => {
  const { alice, bob, group } = await fourMembers(bed);
  setPolicy(alice, group, 'require');
  await bob.client.loseSessions(alice.aci);
  await say(bed, alice, group, marker);

  assert.notEqual(bob.undecryptable.length, 0);
  assert.deepEqual(shown(bob), [marker]);
  assertNoLeak(bed);
});

scenario('require: text that comes by sender key is marked, whoever sent it', async (bed) => {
  const { alice, bob, sam, group } = await fourMembers(bed);
  setPolicy(alice, group, 'require');
  await say(bed, sam, group, 'from a stock client');
  await poseAs(bed, { victim: bob, target: alice, forgery: 'stock' }, () =>
    bob.client.sendToGroup(group, text('forged')),
  );

  assert.deepEqual(shown(alice).map(unmark), ['from a stock client', 'forged']);
});
