// Nothing unprotected edits or deletes a protected message, by any path or in any order.
import assert from 'node:assert/strict';
import type { Group } from '../../testbed/client/client.ts';
import { data, deletion, edit, text } from '../../testbed/content.ts';
import type { Content } from '../../testbed/content.ts';
import { recipientOf } from '../../testbed/desktop.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { poseAs } from './support/attacker.ts';
import { backfillAnswer, backfillsOn } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { acquaintedPair, conversation, say, setPolicy, verify } from './support/users.ts';
import { chat, deliver, hasMark } from './support/window.ts';

const changes = [(target: number) => edit(target, 'forged'), deletion];

const guards = {
  verified: verify,
  'under require': (alice: Desktop, bob: Desktop) => setPolicy(alice, bob, 'require'),
};

/** Groups that a forger can name, so as to reach Alice by sender key in Bob's name. */
const covers = {
  'a made-up group': async (bed: Testbed, alice: Desktop, bob: Desktop) => {
    const members = [alice, bob].map(({ account }) => recipientOf(account));
    return { ...(await bed.createGroup([])), members };
  },
  'a real group': (bed: Testbed, alice: Desktop, bob: Desktop) =>
    bed.createGroup([alice.account, bob.account]),
};

type Forgery = [content: Content, timestamp?: number];

function forge(bed: Testbed, victim: Desktop, target: Desktop, group: Group, all: Forgery[]) {
  return poseAs(bed, { victim, target, forgery: 'stock' }, async () => {
    for (const [content, timestamp] of all) {
      const sent = await victim.client.sendToGroup(group, content, { timestamp, direct: true });
      assert.ok(sent.senderKey);
    }
  });
}

/** Forged text may be shown under a mark, as a message of its own. */
async function assertUntouched(user: Desktop, other: Desktop | Group): Promise<void> {
  const lines = await user.client.chat(conversation(other));
  const touched = lines.filter(
    ({ body, edited, deleted }) =>
      deleted || (body.endsWith('forged') && (edited || !hasMark(body))),
  );
  assert.deepEqual(touched, []);
}

for (const [guarded, guard] of Object.entries(guards)) {
  for (const [cover, makeGroup] of Object.entries(covers)) {
    // A host has no facts about a made-up group, so one run of each covers both cases.
    const run = { facts: cover === 'a real group' };
    scenario(
      `${guarded}: a change that names ${cover} leaves a protected text alone`,
      async (bed) => {
        const [alice, bob] = await acquaintedPair(bed);
        guard(alice, bob);
        const first = await deliver(bed, bob, alice, 'one');
        const second = await deliver(bed, bob, alice, 'too');
        const revision = await deliver(bed, bob, alice, edit(second.timestamp, 'two'));
        const targets = [first, second, revision].map(({ timestamp }) => timestamp);
        const forgeries = targets.flatMap((target): Forgery[] => [
          // The last two follow a decoy, which makes the target look like a message of the group's.
          ...changes.map((change): Forgery => [change(target)]),
          [text('a decoy'), target],
          ...changes.map((change): Forgery => [change(target)]),
        ]);
        await forge(bed, bob, alice, await makeGroup(bed, alice, bob), forgeries);

        await assertUntouched(alice, bob);
        assert.deepEqual((await chat(alice, bob)).slice(-2), ['one', 'two']);
      },
      run,
    );

    scenario(
      `${guarded}: so does one that names ${cover} and comes first`,
      async (bed) => {
        const [alice, bob] = await acquaintedPair(bed);
        guard(alice, bob);
        // The server reads a message's time on its envelope, and holds it back meanwhile.
        const held = Date.now() + 1;
        const forgeries = changes.flatMap((change, index): Forgery[] => [
          [change(held + index)],
          [text('a decoy'), held + 2 + index],
          [change(held + 2 + index)],
        ]);
        await forge(bed, bob, alice, await makeGroup(bed, alice, bob), forgeries);
        for (let index = 0; index < 4; index++) {
          await deliver(bed, bob, alice, 'genuine', { timestamp: held + index });
        }
        await deliver(bed, bob, alice, 'the next one');

        await assertUntouched(alice, bob);
        assert.equal((await chat(alice, bob)).at(-1), 'the next one');
      },
      run,
    );
  }
}

scenario(
  'a change from an open conversation leaves a protected group message alone',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const [guarded, open] = [
      await covers['a real group'](bed, alice, bob),
      await covers['a real group'](bed, alice, bob),
    ];
    setPolicy(alice, guarded, 'require');
    await deliver(bed, alice, guarded, 'from now on');
    const { timestamp } = await deliver(bed, bob, guarded, 'genuine');
    await forge(
      bed,
      bob,
      alice,
      open,
      changes.map((change) => [change(timestamp)]),
    );
    // Under auto, the text of a contact's phone is not marked.
    for (const change of changes) await bed.sendFromPhone(bob.account, alice, change(timestamp));
    await bed.settle();

    assert.deepEqual(await chat(alice, guarded), ['from now on', 'genuine']);
  },
);

scenario('a transcript of another conversation does not change what we wrote', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const carol = await bed.addUser('Carol');
  setPolicy(alice, bob, 'require');
  const { timestamp } = await deliver(bed, alice, bob, 'genuine');
  const intruder = await bed.link(alice.account);
  for (const change of changes) await say(bed, intruder, carol, change(timestamp));

  await assertUntouched(alice, bob);
  assert.equal((await chat(alice, bob)).at(-1), 'genuine');
});

scenario("a stock answer to a backfill does not swap a protected message's photo", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const carol = await bed.addUser('Carol');
  setPolicy(alice, bob, 'require');
  const photo = await bob.client.upload(Buffer.from('genuine'), 'image/png');
  const { timestamp } = await deliver(bed, bob, alice, data({ attachments: [photo] }));
  const forged = await carol.client.upload(Buffer.from('forged'), 'image/png');
  const answer = backfillAnswer({ author: bob.aci, timestamp }, forged);
  await bed.sendFromPhone(alice.account, alice, answer);
  await bed.settle();

  assert.deepEqual(backfillsOn(alice), []);
});

scenario("a verified contact's own edits and deletions still work, in a group too", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const group = await bed.createGroup([alice.account, bob.account]);
  verify(alice, bob);
  for (const [there, here] of [
    [alice, bob],
    [group, group],
  ] as const) {
    const [one, two] = [
      await deliver(bed, bob, there, 'won'),
      await deliver(bed, bob, there, 'two'),
    ];
    const revision = await deliver(bed, bob, there, edit(one.timestamp, 'on'));
    await deliver(bed, bob, there, edit(revision.timestamp, 'one'));
    await deliver(bed, bob, there, deletion(two.timestamp));

    assert.deepEqual((await chat(alice, here)).slice(-2), ['one', '']);
  }
});
