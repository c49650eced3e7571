// Every kind of Content arrives whole, and under require none of it is there beneath Signal's own encryption.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { texts } from 'pqwrap/signal';
import { maxContentSize } from '../../testbed/client/connection.ts';
import { data, Proto, text, unpad } from '../../testbed/content.ts';
import type { Content } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { modes, withDevice } from '../../testbed/pqwrap-layer.ts';
import { field } from '../../testbed/protobuf.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { lastShown, shown, textOfSize } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, everyKind, leaks, marker } from './support/secrets.ts';
import { acquaintedPair, layered, say, setPolicy } from './support/users.ts';

const wordless: Record<string, Content> = {
  deletion: data({ delete: { targetSentTimestamp: 1n } }),
  timer: data({ flags: 2, expireTimer: 60 }),
  readReceipt: {
    content: { receiptMessage: { type: Proto.ReceiptMessage.Type.READ, timestamp: [1n] } },
  },
  typing: { content: { typingMessage: { timestamp: 1n } } },
};

async function assertCarried(
  bed: Testbed,
  from: Desktop,
  to: Desktop,
  kinds: Record<string, Content>,
) {
  for (const [kind, content] of Object.entries(kinds)) {
    const before = to.crossings.length;
    const copies = await say(bed, from, to, content);
    const [sent, read] = [copies.crossingTo(to).above, to.crossings[before]?.above];
    assert.deepEqual(copies.formsTo(to), ['wrapped'], kind);
    assert.ok(sent && read, kind);
    assert.deepEqual(unpad(read), unpad(sent), kind);
  }
}

scenario(
  'auto: every kind arrives whole, wrapped for a desktop and stock for a phone',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const { kinds, secrets } = await everyKind(alice);
    await assertCarried(bed, alice, bob, { ...kinds, ...wordless });

    assert.equal(bob.account.phone.inbox.length, bob.inbox.length);
    // This also shows that the search, which finds nothing under require, can find each secret.
    for (const secret of secrets) {
      assert.deepEqual(leaks(bed, [secret]), ['Alice.2', "Alice's phone", "Bob's phone"]);
    }
  },
);

for (const mode of modes) {
  scenario(`require: no kind leaks from either side in ${mode} mode`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed, mode);
    await bed.link(alice.account);
    await bed.link(bob.account);
    setPolicy(alice, bob, 'require');
    // A sealed frame proves nothing, so there each side has to choose require for itself.
    if (mode === 'seal') setPolicy(bob, alice, 'require');
    const [hers, his] = [await everyKind(alice), await everyKind(bob)];
    await assertCarried(bed, alice, bob, { ...hers.kinds, ...wordless });
    await assertCarried(bed, bob, alice, his.kinds);

    assertNoLeak(bed, [...hers.secrets, ...his.secrets]);
    assert.deepEqual(new Set(shown(bob.account.phone)), new Set([texts.withheld]));
  });
}

scenario(
  'require: a note to self, and a kind of sync that Signal adds later, stay inside',
  async (bed) => {
    const alice = await bed.addUser('Alice', layered);
    await bed.link(alice.account);
    withDevice(alice, (device) => device.setDefaultPolicy('require'));
    const futureSync = { content: { syncMessage: { $unknown: [field(90, marker)] } } };
    for (const content of [text(marker), futureSync]) {
      await alice.send(alice, content).catch((error: unknown) => {
        assert.partialDeepStrictEqual(error, { code: 'no_card' });
      });
    }
    await bed.settle();

    assertNoLeak(bed);
  },
);

scenario('a 2 MiB attachment arrives, and only its key is wrapped', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  setPolicy(alice, bob, 'require');
  const photo = randomBytes(2 * 1024 * 1024);
  const pointer = await alice.client.upload(photo, 'image/jpeg');
  await say(bed, alice, bob, data({ attachments: [pointer] }));

  const [attachment = {}] = lastShown(bob).attachments;
  assert.ok(photo.equals(await bob.client.download(attachment)));
  assertNoLeak(bed, [pointer.key ?? marker]);
});

scenario(
  'an attachment key that has left in a stock copy is refused under require',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const carol = await bed.addUser('Carol');
    const photo = randomBytes(64);
    const withPhoto = async () =>
      text(marker, { attachments: [await alice.client.upload(photo, 'image/png')] });
    await say(
      bed,
      alice,
      carol,
      data({ attachments: [await alice.client.upload(photo, 'image/png')] }),
    );
    setPolicy(alice, bob, 'require');
    await alice.start(layered);

    await assert.rejects(alice.send(bob, await withPhoto()), { code: 'policy_refused' });
    await bed.settle();
    assert.deepEqual(shown(bob), []);
    assertNoLeak(bed);
  },
);

scenario('an attachment key that was sent under require never leaves stock', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const carol = await bed.addUser('Carol');
  const group = await bed.createGroup([alice.account, carol.account]);
  setPolicy(alice, bob, 'require');
  const pointer = await alice.client.upload(randomBytes(64), 'image/png');
  const content = data({ attachments: [pointer] });
  await say(bed, alice, bob, content);
  await alice.start(layered);

  // Refusing the send and withholding the copy both keep the promise.
  await Promise.allSettled([
    alice.send(carol, content),
    alice.send(carol, text('a preview', { preview: [{ image: pointer }] })),
    alice.client.sendToGroup(group, content),
    bob.send(carol, data({ attachments: lastShown(bob).attachments })),
  ]);
  await say(bed, alice, carol, 'other messages still go');
  assert.equal(shown(carol).at(-1), 'other messages still go');
  assertNoLeak(bed, [pointer.key ?? marker]);
});

scenario(
  'near 96 KiB a message goes wrapped or fails by name, and never goes stock',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const large = await say(bed, alice, bob, textOfSize('large', 85 * 1024));
    assert.deepEqual(large.formsTo(bob), ['wrapped']);

    const accepted = bed.server.accepted;
    const tooLarge = textOfSize(marker, maxContentSize - 1024);
    await assert.rejects(alice.send(bob, tooLarge), { code: 'too_large' });
    assert.equal(bed.server.accepted, accepted);
    await say(bed, alice, bob, 'small');
    assert.deepEqual(shown(bob), ['large', 'small']);
  },
);

scenario('our card never pushes a stock message over 96 KiB', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob')];
  // A first message is Signal's largest, and the one on which a card is due.
  await say(bed, alice, bob, textOfSize('just fits', maxContentSize - 2600));

  assert.deepEqual(shown(bob), ['just fits']);
});
