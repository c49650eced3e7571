// Steps and observations that several scenarios share.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';

import type { Contact, Policy } from 'pqwrap';

import { dataMessageOf, Proto, text } from '../../content.ts';
import type { DataMessage } from '../../content.ts';
import { drawPicture } from '../../demo/picture.ts';
import type { Account } from '../driver/account.ts';
import type { Address, Desktop, File } from '../driver/desktop.ts';
import type { Group } from '../driver/mock.ts';
import type { Stage } from '../driver/stage.ts';
import { until } from '../driver/waiting.ts';
import type { Copy } from '../driver/wiretap.ts';

/** The layer's record of a conversation. */
export function contactAt(user: Desktop, address: Address): Contact {
  const contact = user.home((home) => home.contacts()).find((c) => c.address === address);
  assert.ok(contact, `${user.name}'s layer has no record of that conversation`);
  return contact;
}

export function setPolicy(user: Desktop, address: Address, policy: Policy): void {
  const { name } = contactAt(user, address);
  user.home((home) => home.setPolicy(name, policy));
}

/** Each writes once, and all receipts arrive. That exchanges cards and confirms a session. */
export async function converse(stage: Stage, one: Desktop, other: Desktop): Promise<void> {
  await other.shown(await one.send(other.aci, 'Hello'));
  await stage.settle();
  await one.shown(await other.send(one.aci, 'Hello to you'));
  await stage.settle();
}

/** Both read out their safety numbers, find them equal, and record that. */
export function verify(one: Desktop, other: Desktop): void {
  const compare = (user: Desktop, peer: Desktop) => {
    const { name } = contactAt(user, peer.aci);
    return user.home((home) =>
      home.safetyNumbers(name).map(({ fingerprint, first, second }) => {
        home.verify(name, fingerprint);
        return [first, second];
      }),
    );
  };
  const numbers = compare(one, other);
  assert.equal(numbers.length, 1);
  assert.deepEqual(compare(other, one), numbers);
}

/** Sends a text, and checks that the reader is shown exactly that, with no mark. */
export async function deliver(from: Desktop, to: Desktop, body: string): Promise<number> {
  const timestamp = await from.send(to.aci, body);
  assert.equal((await to.shown(timestamp)).body, body);
  return timestamp;
}

/** A stock text from a phone. It gives the timestamp, once Desktop shows the message. */
export async function textFromPhone(
  from: Account,
  to: Desktop,
  body: string,
  more: DataMessage = {},
): Promise<number> {
  const timestamp = Date.now();
  await from.send(to.device, text(body, { timestamp: BigInt(timestamp), ...more }), { timestamp });
  await to.shown(timestamp);
  return timestamp;
}

/** The texts that a phone has been given, in messages and in transcripts. */
export function bodiesOn({ inbox }: Account): string[] {
  return inbox.flatMap((content) => dataMessageOf(content)?.body ?? []);
}

export async function reachesPhone(account: Account, body: string): Promise<void> {
  await until(`${account.name}'s phone has "${body}"`, () => bodiesOn(account).includes(body));
}

/** Those of `copies` that went pairwise to one device. */
export function sentTo(copies: Copy[], { aci }: { aci: string }, deviceId: number): Copy[] {
  return copies.filter(({ to }) => to?.serviceId === aci && to.deviceId === deviceId);
}

/** How a data message names a group. */
export function groupContext({ masterKey, revision }: Group): DataMessage {
  return { groupV2: { masterKey, revision } };
}

/** A text that no other is equal to, and that need not stay secret. */
export function ordinaryText(): string {
  return `ordinary ${randomBytes(4).toString('hex')}`;
}

/** Desktop uploads it under a new key each time that it is attached. */
export function photo(): File {
  return { ...drawPicture(), type: 'image/png' };
}

/** Waits until `reader` has downloaded a message's picture, and checks that it is the sender's. */
export async function checkPhoto(
  sender: Desktop,
  reader: Desktop,
  timestamp: number,
): Promise<void> {
  const received = await until(`${reader.name} has downloaded the picture`, async () => {
    const [first] = (await reader.shown(timestamp)).attachments ?? [];
    return first?.path !== undefined && first;
  });
  const [sent] = (await sender.shown(timestamp)).attachments ?? [];
  assert.ok(received.plaintextHash);
  assert.equal(received.plaintextHash, sent?.plaintextHash);
}

/** Has `user` write to a contact whose phone is all they have, and then set `require` there. */
export async function requireOfPhone(user: Desktop, contact: Account): Promise<void> {
  await user.send(contact.aci, ordinaryText());
  setPolicy(user, contact.aci, 'require');
}

/** Posts a photo as a story for one friend, and waits until it is on both their phones. */
export async function storyReachesPhones(
  stage: Stage,
  user: Desktop,
  friend: Account,
): Promise<void> {
  const list = await user.account.addStoryList([friend]);
  await stage.settle();
  const [ours, theirs] = [user.account.inbox.length, friend.inbox.length];
  await user.postStory(list, photo());
  await until("the story is on the friend's phone", () =>
    friend.inbox.slice(theirs).some(({ content }) => content?.storyMessage),
  );
  await until("the story's transcript is on our phone", () =>
    user.account.inbox
      .slice(ours)
      .some(({ content }) => content?.syncMessage?.content?.sent?.storyMessage),
  );
}

/** Has `user`'s own phone answer that a message has one attachment, which it cannot find. */
export function answerBackfill(user: Desktop, author: Account, timestamp: number): Promise<void> {
  const lost = Proto.SyncMessage.AttachmentBackfillResponse.AttachmentData.Status.TERMINAL_ERROR;
  const attachmentBackfillResponse = {
    targetMessage: { author: { authorServiceId: author.aci }, sentTimestamp: BigInt(timestamp) },
    targetConversation: { identifier: { threadServiceId: author.aci } },
    data: { attachments: { attachments: [{ data: { status: lost } }] } },
  };
  const syncMessage = { content: { attachmentBackfillResponse } };
  return user.account.send(user.device, { content: { syncMessage } });
}

/** The ids of the sessions in which these copies are wrapped, which anyone can read. */
export function sessionsOf({ build }: Stage, copies: Copy[]): string[] {
  return copies
    .flatMap(({ frame, handshake }) => [frame, handshake])
    .flatMap((frame) => (frame ? build.library.inspect(frame).recipients : []))
    .flatMap(({ session }) => session ?? []);
}
