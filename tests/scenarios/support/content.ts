import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import type { Origin } from '../../../testbed/client/chats.ts';
import { dataMessageOf, encode, text } from '../../../testbed/content.ts';
import type { Content, Pointer, Proto } from '../../../testbed/content.ts';

/** A desktop or a phone. */
export interface Reader {
  inbox: { content: Proto.Content }[];
}

function dataMessages({ inbox }: Reader): Proto.DataMessage[] {
  return inbox.flatMap(({ content }) => dataMessageOf(content) ?? []);
}

/** The texts that a device has put before its user, in order. */
export function shown(device: Reader): string[] {
  return dataMessages(device).flatMap(({ body }) => body ?? []);
}

export function lastShown(device: Reader): Proto.DataMessage {
  const last = dataMessages(device).at(-1);
  assert.ok(last, 'the device has shown nothing');
  return last;
}

/** A short text whose link preview brings the encoded Content to about `size` bytes. */
export function textOfSize(body: string, size: number): Content {
  const filled = (length: number) => text(body, { preview: [{ description: 'x'.repeat(length) }] });
  return filled(2 * size - encode(filled(size)).length);
}

/** A phone's answer to a desktop that could not download a photo from a direct conversation. */
export function backfillAnswer({ author, timestamp }: Origin, photo: Pointer): Content {
  const attachmentBackfillResponse = {
    targetMessage: { author: { authorServiceId: author }, sentTimestamp: BigInt(timestamp) },
    targetConversation: { identifier: { threadServiceId: author } },
    data: { attachments: { attachments: [{ data: { attachment: photo } }] } },
  };
  return { content: { syncMessage: { content: { attachmentBackfillResponse } } } };
}

/** The keys of the attachments that such answers have brought. */
export function backfillsOn({ inbox }: Reader): Uint8Array[] {
  return inbox
    .map(({ content }) => content.content?.syncMessage?.content?.attachmentBackfillResponse)
    .flatMap((answer) => answer?.data?.attachments?.attachments ?? [])
    .flatMap(({ data }) => data?.attachment?.key ?? []);
}

const marks = [texts.unprotected, texts.unconfirmed, texts.newKey];

/** Asserts that a text is shown under a mark, and returns the text. */
export function unmark(body: string | null | undefined): string {
  const [first = '', ...rest] = body?.split('\n') ?? [];
  assert.ok(
    marks.some((mark) => first.startsWith(mark)),
    `${JSON.stringify(body)} has no mark`,
  );
  return rest.join('\n');
}
