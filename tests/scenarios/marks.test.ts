// Nothing unprotected passes for protected.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { longTextType, maxBodySize } from '../../testbed/client/client.ts';
import { data, encode, Proto, text } from '../../testbed/content.ts';
import type { Content, Pointer } from '../../testbed/content.ts';
import { field } from '../../testbed/protobuf.ts';
import { forgeries, poseAs } from './support/attacker.ts';
import { lastShown, shown, unmark } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { acquaintedPair, contactOf, say, setPolicy, verify } from './support/users.ts';

const spoiler = {
  start: 0,
  length: 200,
  associatedValue: { style: Proto.BodyRange.Style.SPOILER },
};
const voiceNote = 1;
const target = { targetSentTimestamp: 1n };

/** Ways to cover, replace or push away the start of a message's text. */
function disguises(file: Pointer): Content[] {
  return [
    text('forged', { bodyRanges: [spoiler] }),
    text('forged', {
      bodyRanges: [{ start: 0, length: 40, associatedValue: { mentionAci: 'x' } }],
    }),
    text('forged', { attachments: [{ ...file, contentType: longTextType }] }),
    text('forged', { attachments: [{ ...file, contentType: 'audio/aac', flags: voiceNote }] }),
    text('forged', { attachments: [file], isViewOnce: true }),
    data({ attachments: [{ ...file, caption: 'forged' }] }),
    text('forged', { sticker: { stickerId: 1, data: file } }),
    text('forged', { contact: [{ name: { givenName: 'forged' } }] }),
    text('forged', { pollCreate: { question: 'forged', options: ['a', 'b'] } }),
    text('forged', { giftBadge: { receiptCredentialPresentation: new Uint8Array(8) } }),
    text('forged', { flags: 2, expireTimer: 1 }),
    text('forged', { reaction: { ...target, emoji: '👍' } }),
    text('forged', { delete: target }),
    text('f'.repeat(maxBodySize)),
    text('\r\b\b\u202eforged'),
    // In protobuf the last value of a field wins, and repeated messages merge.
    text('harmless', { $unknown: [field(1, 'forged')] }),
    { content: { nullMessage: {} }, $unknown: [field(1, field(1, 'forged'))] },
  ];
}

const changes: Content[] = [
  { content: { editMessage: { ...target, dataMessage: { body: 'forged' } } } },
  data({ delete: target }),
  data({ reaction: { ...target, emoji: '👍' } }),
  data({ flags: 2, expireTimer: 1 }),
  { content: { storyMessage: { attachment: { textAttachment: { text: 'forged' } } } } },
  { $unknown: [field(90, 'a kind that Signal adds later')] },
];

function showsNothing({ content, $unknown }: Proto.Content): boolean {
  return (!content || content.nullMessage !== undefined) && $unknown.length === 0;
}

function assertPlainlyMarked({ content }: Proto.Content): void {
  const message = content?.dataMessage;
  assert.ok(message?.body, 'it shows something that cannot carry a mark');
  unmark(message.body);
  assert.ok(Buffer.byteLength(message.body) <= maxBodySize, 'Desktop would drop so long a body');
  // A timer takes the text away along with its mark.
  const { body, timestamp, attachments, expireTimer } = message;
  const plain = data({ body, timestamp, attachments, expireTimer });
  assert.deepEqual(encode(data(message)), encode(plain), 'it holds more than text and files');
  for (const { contentType, flags } of attachments) {
    assert.notEqual(contentType, longTextType, 'a long text would replace the body');
    assert.ok(!((flags ?? 0) & voiceNote), 'a voice note is shown without its body');
  }
}

for (const forgery of forgeries) {
  scenario(`text that is injected as a pinned device (${forgery}) arrives marked`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    verify(bob, alice);
    await poseAs(bed, { victim: alice, target: bob, forgery }, () =>
      alice.send(bob, text('forged')),
    );
    await say(bed, alice, bob, 'genuine');

    const mark = forgery === 'stock' ? texts.unprotected : texts.unconfirmed;
    assert.deepEqual(shown(bob), [`${mark}\nforged`, 'genuine']);
    assert.equal(contactOf(bob, alice).marked, 1);
  });

  scenario(`nothing in an injected message (${forgery}) hides its mark`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const attempts = disguises(await alice.client.upload(Buffer.from('forged'), 'image/png'));
    await poseAs(bed, { victim: alice, target: bob, forgery }, async () => {
      for (const content of attempts) await Promise.allSettled([alice.send(bob, content)]);
    });

    const visible = bob.inbox.map(({ content }) => content).filter((each) => !showsNothing(each));
    assert.ok(visible.length >= 5, 'plain text must be marked, not refused');
    visible.forEach(assertPlainlyMarked);
  });

  scenario(`other injected content (${forgery}) is refused and recorded`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    await poseAs(bed, { victim: alice, target: bob, forgery }, async () => {
      for (const content of changes) await alice.send(bob, content);
    });

    assert.deepEqual(
      bob.inbox.map(({ content }) => showsNothing(content)),
      changes.map(() => true),
    );
    assert.equal(contactOf(bob, alice).refused, changes.length);
  });
}

scenario('text that comes as plaintext, past the layer, is not shown', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  await alice.start({ layer: { module: import.meta.resolve('./support/plaintext-layer.ts') } });
  await alice.send(bob, text('forged'));
  await bed.settle();

  assert.deepEqual(
    bob.inbox.map(({ content }) => showsNothing(content)),
    [true],
  );
});

for (const guard of ['require', 'verification'] as const) {
  scenario(`text from a contact's phone is marked only under ${guard}`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    await bed.sendFromPhone(bob.account, alice, 'before');
    await bed.settle();
    if (guard === 'require') setPolicy(alice, bob, 'require');
    else verify(alice, bob);
    await bed.sendFromPhone(bob.account, alice, 'after');
    await bed.settle();

    assert.deepEqual(shown(alice), ['before', `${texts.unprotected}\nafter`]);
  });
}

scenario('require: a stock transcript from a device of our own is marked', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  setPolicy(alice, bob, 'require');
  await say(bed, await bed.link(alice.account), bob, 'in her name');

  assert.equal(unmark(lastShown(alice).body), 'in her name');
});
