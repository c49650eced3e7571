import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { dataMessageOf, encode, text } from '../../../testbed/content.ts';
import type { Content, Proto } from '../../../testbed/content.ts';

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
