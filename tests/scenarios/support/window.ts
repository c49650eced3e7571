// What a user does and sees in the window, where a send that fails is no exception.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import type { Group } from '../../../testbed/client/client.ts';
import type { Written } from '../../../testbed/client/outbox.ts';
import { text } from '../../../testbed/content.ts';
import type { Content } from '../../../testbed/content.ts';
import { recipientOf } from '../../../testbed/desktop.ts';
import type { Addressing, Desktop } from '../../../testbed/desktop.ts';
import type { Testbed } from '../../../testbed/testbed.ts';
import { shown } from './content.ts';
import type { Reader } from './content.ts';
import { conversation } from './users.ts';

/** A person, a group, or the viewers of a story. */
export type Target = Desktop | Group | Desktop[];

function send(from: Desktop, to: Target, content: Content, how?: Addressing): Promise<unknown> {
  if (!Array.isArray(to)) {
    return 'members' in to
      ? from.client.sendToGroup(to, content, how)
      : from.send(to, content, how);
  }
  const viewers = to.map(({ account }) => recipientOf(account));
  return from.client.sendStory(viewers, content);
}

/** Presses Send, waits for all that follows, and returns the message as it then stands. */
export async function write(
  bed: Testbed,
  from: Desktop,
  to: Target,
  what: string | Content,
  how?: Addressing,
): Promise<Written> {
  const earlier = new Set((await from.client.written()).map(({ timestamp }) => timestamp));
  await Promise.allSettled([send(from, to, typeof what === 'string' ? text(what) : what, how)]);
  await bed.settle();
  const message = (await from.client.written()).find(({ timestamp }) => !earlier.has(timestamp));
  assert.ok(message, 'the client never took the message');
  return message;
}

/** As `write`, for a message that must go. */
export async function deliver(...args: Parameters<typeof write>): Promise<Written> {
  const message = await write(...args);
  assert.equal(message.status, 'sent', message.failure?.message);
  return message;
}

/** Writes a text, and tells whether it went stock, as it does where no `require` holds. */
export async function reachesPhones(
  bed: Testbed,
  from: Desktop,
  to: Desktop | Group,
): Promise<boolean> {
  const body = `a probe at ${performance.now()}`;
  await deliver(bed, from, to, body);
  return bed.accounts.some(
    ({ phone }) => phone !== from.account.phone && shown(phone).includes(body),
  );
}

/** Lets the client try again what is pending, and presses Retry on all that has failed. */
export async function retryAll(bed: Testbed, { client }: Desktop): Promise<void> {
  await bed.settle();
  for (const { status, timestamp } of await client.written()) {
    if (status === 'failed') await Promise.allSettled([client.retry(timestamp)]);
  }
  await bed.settle();
}

/** The texts of a conversation, after edits and deletions. */
export async function chat(user: Desktop, other: Desktop | Group): Promise<string[]> {
  return (await user.client.chat(conversation(other))).map(({ body }) => body);
}

export function hasMark(body: string): boolean {
  return [texts.unprotected, texts.unconfirmed, texts.newKey].some((mark) => body.startsWith(mark));
}

export function textStory(text: string): Content {
  return { content: { storyMessage: { attachment: { textAttachment: { text } } } } };
}

export async function photoStory({ client }: Desktop, caption: string): Promise<Content> {
  const photo = await client.upload(Buffer.from(caption), 'image/jpeg');
  return { content: { storyMessage: { attachment: { fileAttachment: { ...photo, caption } } } } };
}

/** The texts and captions of the stories that a device has had, in transcripts too. */
export function storiesOn({ inbox }: Reader): string[] {
  return inbox.flatMap(({ content: { content } }) => {
    const story = content?.storyMessage ?? content?.syncMessage?.content?.sent?.storyMessage;
    const { textAttachment, fileAttachment } = story?.attachment ?? {};
    return textAttachment?.text ?? fileAttachment?.caption ?? [];
  });
}
