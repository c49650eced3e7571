// A refusal fails at once, and whatever require need not touch works as in stock Signal.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { texts } from 'pqwrap/signal';
import { maxContentSize } from '../../testbed/client/connection.ts';
import { data, dataMessageOf, inGroup, text, transcriptOf } from '../../testbed/content.ts';
import type { Content } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { modes, pqwrap, withDevice } from '../../testbed/pqwrap-layer.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import {
  backfillAnswer,
  backfillsOn,
  lastShown,
  shown,
  textOfSize,
  unmark,
} from './support/content.ts';
import { byTurns, scenario } from './support/scenario.ts';
import { assertNoLeak, marker, markersRead } from './support/secrets.ts';
import { assertUnbound, isReached, layerLosses } from './support/situations.ts';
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
import {
  chat,
  deliver,
  hasMark,
  photoStory,
  reachesPhones,
  storiesOn,
  textStory,
  write,
} from './support/window.ts';

const variant = byTurns();

// Refusals.

/** Each arranges for Alice's next message to be refused, and returns it with its recipient. */
const refusals = {
  no_card: async (bed: Testbed, alice: Desktop): Promise<[Desktop, Content]> => {
    const carol = await bed.addUser('Carol');
    setPolicy(alice, carol, 'require');
    return [carol, text(marker)];
  },
  identity_changed: async (
    bed: Testbed,
    alice: Desktop,
    bob: Desktop,
  ): Promise<[Desktop, Content]> => {
    verify(alice, bob);
    await bob.stop();
    rmSync(bob.home, { recursive: true });
    await bob.start(layered);
    await say(bed, bob, alice, 'I have a new key');
    return [bob, text('too soon')];
  },
  too_large: (_: Testbed, __: Desktop, bob: Desktop): Promise<[Desktop, Content]> =>
    Promise.resolve([bob, textOfSize('large', maxContentSize - 3000)]),
  policy_refused: async (
    bed: Testbed,
    alice: Desktop,
    bob: Desktop,
  ): Promise<[Desktop, Content]> => {
    const photo = data({ attachments: [await alice.client.upload(randomBytes(64), 'image/png')] });
    await deliver(bed, alice, bob, photo);
    setPolicy(alice, bob, 'require');
    return [bob, photo];
  },
};

for (const [code, arrange] of Object.entries(refusals)) {
  variant(`${code} fails at once, holds up nothing, and counts as no copy`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const [to, content] = await arrange(bed, alice, bob);
    const before = { accepted: bed.server.accepted, copies: contactOf(alice, to).copies };
    const { status, failure } = await write(bed, alice, to, content);

    assert.deepEqual(
      { accepted: bed.server.accepted, copies: contactOf(alice, to).copies },
      before,
    );
    assert.deepEqual([status, failure?.code, failure?.httpError], ['failed', code, { code: 508 }]);
    await say(bed, to, alice, 'anything wrong?');
    assert.ok(to.inbox.at(-1)?.content.content?.receiptMessage, 'the receipt is held up');
    if (code !== 'identity_changed') await deliver(bed, alice, to, '/pqwrap');
  });
}

scenario(
  "one member's changed key fails a group message at once, and the others get it",
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const carol = await bed.addUser('Carol', layered);
    await acquaint(bed, alice, carol);
    const group = await bed.createGroup([alice, bob, carol].map(({ account }) => account));
    setPolicy(alice, group, 'require');
    await refusals.identity_changed(bed, alice, bob);
    for (const body of ['one', 'two'])
      assert.equal((await write(bed, alice, group, body)).status, 'failed');

    assert.deepEqual(shown(carol), ['one', 'two']);
    // Only those for Carol's desktop, her phone and our own have left.
    assert.deepEqual(contactOf(alice, group).copies, { wrapped: 2, stock: 0, withheld: 4 });
  },
);

scenario('copies that the server turns away for a new device are not counted', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  await bed.link(bob.account);
  const { wrapped, stock } = contactOf(alice, bob).copies;
  await deliver(bed, alice, bob, 'to four devices');

  assert.deepEqual(contactOf(alice, bob).copies, {
    wrapped: wrapped + 1,
    stock: stock + 3,
    withheld: 0,
  });
});

// Phones.

scenario("require: a phone's group update arrives though it carries the timer", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const group = await bed.createGroup([alice.account, bob.account]);
  setPolicy(alice, group, 'require');
  verify(alice, bob);
  const groupV2 = { masterKey: group.masterKey, revision: 7, groupChange: randomBytes(100) };
  const update = data({
    groupV2,
    expireTimer: 3600,
    expireTimerVersion: 1,
    profileKey: randomBytes(32),
  });
  await bed.sendFromPhone(bob.account, alice, update);
  await bed.sendFromPhone(alice.account, alice, transcriptOf(update, 1, {}) ?? {});
  // A change of the timer itself is no group update.
  await bed.sendFromPhone(bob.account, alice, inGroup(data({ flags: 2, expireTimer: 1 }), group));
  await bed.settle();

  const updates = alice.inbox.flatMap(({ content }) => dataMessageOf(content) ?? []);
  const expected = [7, Uint8Array.from(groupV2.groupChange), null];
  assert.deepEqual(
    updates.map(({ groupV2, body }) => [groupV2?.revision, groupV2?.groupChange, body]),
    [expected, expected],
  );
});

for (const place of ['a chat', 'a group'] as const) {
  variant(`require: reactions, votes and pins in ${place} put no text on phones`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const to = place === 'a chat' ? bob : await bed.createGroup([alice.account, bob.account]);
    setPolicy(alice, to, 'require');
    const { timestamp } = await deliver(bed, alice, to, 'shall we?');
    const target = { targetSentTimestamp: BigInt(timestamp) };
    const gestures = [
      { reaction: { ...target, emoji: marker } },
      { reaction: { ...target, emoji: marker, remove: true } },
      {
        reaction: { ...target, emoji: marker },
        expireTimer: 60,
        storyContext: { sentTimestamp: 1n },
      },
      { pollVote: { ...target, optionIndexes: [1], voteCount: 1 } },
      { pollTerminate: target },
      { pinMessage: target },
      { unpinMessage: target },
    ];
    for (const gesture of gestures) await deliver(bed, alice, to, data(gesture));

    for (const { phone } of bed.accounts) assert.deepEqual(shown(phone), [texts.withheld]);
    assert.equal(
      bob.inbox.filter(({ content }) => dataMessageOf(content)).length,
      1 + gestures.length,
    );
    assertNoLeak(bed);
  });
}

scenario(
  "require: our phone's backfill brings a photo that came without the layer",
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const carol = await bed.addUser('Carol');
    setPolicy(alice, bob, 'require');
    for (const { aci, account, client } of [bob, carol]) {
      const photo = await client.upload(randomBytes(64), 'image/png');
      const timestamp = await bed.sendFromPhone(account, alice, data({ attachments: [photo] }));
      await bed.sendFromPhone(
        alice.account,
        alice,
        backfillAnswer({ author: aci, timestamp }, photo),
      );
      await bed.settle();

      assert.deepEqual(backfillsOn(alice).at(-1), Uint8Array.from(photo.key ?? []));
    }
  },
);

scenario('a marked long text still shows its photos, and its whole text is there', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  setPolicy(alice, bob, 'require');
  const tablet = await bed.link(bob.account);
  const upload = (type: string) => tablet.client.upload(randomBytes(64), type);
  const long = 'word '.repeat(1000);
  await say(
    bed,
    tablet,
    alice,
    text(long, { attachments: [await upload('image/png'), await upload('video/mp4')] }),
  );

  const { body, attachments } = lastShown(alice);
  assert.ok(long.startsWith(unmark(body).slice(0, -1)));
  // Desktop draws the first attachment alone, unless it is an image or a video.
  assert.deepEqual(
    attachments.map(({ contentType }) => contentType),
    ['image/png', 'video/mp4', 'text/plain'],
  );
  assert.equal(Buffer.from(await alice.client.download(attachments[2] ?? {})).toString(), long);
});

// A device that no longer has the layer.

for (const [loss, lose] of Object.entries(layerLosses)) {
  for (const trust of ['pinned', 'verified'] as const) {
    variant(`auto: a ${trust} desktop that ${loss} gets texts and calls again`, async (bed) => {
      const [alice, bob] = await acquaintedPair(bed);
      if (trust === 'verified') verify(alice, bob);
      const device = await lose(bed, bob);
      assert.deepEqual(await isReached(bed, alice, device), { reads: true, rings: true });

      // Anyone who has broken Signal's own encryption could fake the loss, so it must gain them nothing.
      await deliver(bed, device, alice, 'stock');
      if (trust === 'verified') assert.equal(unmark(lastShown(alice).body), 'stock');
      setPolicy(alice, bob, 'require');
      await write(bed, alice, device, marker);
      assertNoLeak(bed);
    });
  }

  scenario(`require: the sender learns that a desktop which ${loss} cannot read`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    setPolicy(alice, bob, 'require');
    const device = await lose(bed, bob);
    await deliver(bed, alice, device, marker);
    const silent = withDevice(alice, (own) => own.silentDevices(bob.aci));
    assert.deepEqual(
      silent.map(({ fingerprint }) => fingerprint),
      [fingerprintOf(bob)],
    );

    // It is only doubted until it has acknowledged a further message in stock.
    await write(bed, alice, device, marker);
    const { status, failure } = await write(bed, alice, device, marker);

    assert.deepEqual([status, failure?.code], ['failed', 'no_card']);
    assertNoLeak(bed);
  });
}

for (const policy of ['auto', 'require'] as const) {
  variant(`${policy}: a desktop that gets its layer back is wrapped for again`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    setPolicy(alice, bob, policy);
    await bob.start();
    for (const body of ['one', 'two']) await write(bed, alice, bob, body);
    await bob.start(layered);
    await deliver(bed, bob, alice, 'it is back');

    assert.deepEqual((await say(bed, alice, bob, 'good')).formsTo(bob), ['wrapped']);
    assert.deepEqual([shown(alice).at(-1), shown(bob).at(-1)], ['it is back', 'good']);
  });
}

// Conversations that require has nothing to do with.

for (const place of ['a chat', 'a group'] as const) {
  scenario(
    `require in ${place} leaves stories to other people, and their transcripts, alone`,
    async (bed) => {
      const [alice, bob] = await acquaintedPair(bed);
      const to = place === 'a chat' ? bob : await bed.createGroup([alice.account, bob.account]);
      setPolicy(alice, to, 'require');
      await deliver(bed, alice, to, 'from now on');

      await assertUnbound(bed, alice, await bed.addUser('Carol'));
    },
  );
}

scenario(
  'a story for someone under require stays inside, and so does its transcript',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    setPolicy(alice, bob, 'require');
    await deliver(bed, alice, [bob], textStory(marker));
    await deliver(bed, alice, [bob], await photoStory(alice, marker));

    assert.deepEqual(storiesOn(bob), [marker, marker]);
    assertNoLeak(bed);
  },
);

scenario('require elsewhere leaves a chat with a number alone, in both directions', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const carol = await bed.addUser('Carol', { stranger: true });
  setPolicy(alice, bob, 'require');
  const photo = await alice.client.upload(randomBytes(64), 'image/png');
  await deliver(bed, alice, carol, 'a text', { byNumber: true });
  await deliver(bed, alice, carol, text('a photo', { attachments: [photo] }), { byNumber: true });
  const destinationServiceIdBinary = carol.account.phone.primary.device.checkedPniBinary;
  const transcript = transcriptOf(text('from the phone'), 1, { destinationServiceIdBinary });
  await bed.sendFromPhone(alice.account, alice, transcript ?? {});
  await bed.settle();

  for (const device of [carol, carol.account.phone, alice.account.phone]) {
    assert.deepEqual(shown(device), ['a text', 'a photo']);
  }
  assert.deepEqual(shown(alice), ['from the phone']);
});

// Invitations.

const invitations = {
  'a contact': { stranger: false, how: {} },
  'a message request': { stranger: true, how: { sealed: false } },
  'a number': { stranger: true, how: { byNumber: true } },
};

for (const [invitee, { stranger, how }] of Object.entries(invitations)) {
  for (const policy of ['auto', 'require'] as const) {
    scenario(
      `inviting ${invitee} whose policy is ${policy} shows nobody a warning`,
      async (bed) => {
        const alice = await bed.addUser('Alice', layered);
        const bob = await bed.addUser('Bob', { ...layered, stranger });
        withDevice(alice, (device) => device.setDefaultPolicy('require'));
        withDevice(bob, (device) => device.setDefaultPolicy(policy));
        await deliver(bed, alice, bob, '/pqwrap', how);
        // Both are written before Alice's layer can answer either.
        await alice.stop();
        for (const body of ['here I am', 'go on']) await deliver(bed, bob, alice, body);
        await alice.start(layered);
        await bed.settle();
        await deliver(bed, alice, bob, marker, how);

        assert.deepEqual(await chat(alice, bob), ['/pqwrap', 'here I am', 'go on', marker]);
        assert.deepEqual((await chat(bob, alice)).filter(hasMark), []);
        assert.equal(markersRead(bob), 1);
        assertNoLeak(bed);
      },
    );
  }
}

// Lifting require.

scenario("a member's require in a group is lifted, and sender keys come back", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const group = await bed.createGroup([alice.account, bob.account]);
  for (const policy of ['require', 'auto'] as const) {
    setPolicy(alice, group, policy);
    await deliver(bed, alice, group, `now ${policy}`);
    assert.equal(await reachesPhones(bed, bob, group), policy === 'auto');
  }

  for (const member of [alice, bob]) assert.ok((await say(bed, member, group, 'open')).bySenderKey);
});

for (const mode of modes) {
  variant(`a peer in seal mode sets require on one in ${mode} mode, and lifts it`, async (bed) => {
    const alice = await bed.addUser('Alice', { layer: pqwrap({ mode: 'seal' }) });
    const bob = await bed.addUser('Bob', { layer: pqwrap({ mode }) });
    await acquaint(bed, alice, bob);
    for (const policy of ['require', 'auto', 'require', 'auto'] as const) {
      setPolicy(alice, bob, policy);
      await deliver(bed, alice, bob, `now ${policy}`);
      clearInboxes(bed);
      assert.equal(await reachesPhones(bed, bob, alice), policy === 'auto');
    }
  });
}
