import assert from 'node:assert/strict';
import { dataMessageOf, encode, text } from '../../../testbed/content.ts';
import type { Content, Proto } from '../../../testbed/content.ts';
import type { Bytes } from '../../../testbed/libsignal.ts';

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

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}

/** A length-delimited protobuf field, for a message's `$unknown`. */
export function field(number: number, value: Uint8Array | string): Bytes {
  const bytes = Buffer.from(value);
  return Buffer.concat([
    Buffer.from([...varint((number << 3) | 2), ...varint(bytes.length)]),
    bytes,
  ]);
}

/** A short text whose link preview brings the encoded Content to about `size` bytes. */
export function textOfSize(body: string, size: number): Content {
  const filled = (length: number) => text(body, { preview: [{ description: 'x'.repeat(length) }] });
  return filled(2 * size - encode(filled(size)).length);
}
