// Reads what libsignal really saw, without the layer's help.
import { texts } from 'pqwrap/signal';
import { dataMessageOf, decodePadded, unpad } from './content.ts';
import type { Proto } from './content.ts';
import type { Bytes } from './libsignal.ts';
import type { Crossing } from './tap.ts';

/** The fields that pqwrap adds to Content, as docs/signal.md gives them. */
export const fields = { frame: 28785, card: 28786 };

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...varint(value >>> 7)];
}

function tagOf(number: number): Buffer {
  return Buffer.from(varint((number << 3) | 2));
}

/** A length-delimited protobuf field, in the form that a message's `$unknown` holds. */
export function field(number: number, value: Uint8Array | string): Bytes {
  const bytes = Buffer.from(value);
  return Buffer.concat([tagOf(number), Buffer.from(varint(bytes.length)), bytes]);
}

export function isField(raw: Bytes, number: number): boolean {
  const tag = tagOf(number);
  return tag.equals(raw.subarray(0, tag.length));
}

export function fieldValue({ $unknown }: Proto.Content, number: number): Bytes | undefined {
  const sized = $unknown.find((raw) => isField(raw, number))?.subarray(tagOf(number).length);
  return sized?.subarray(sized.findIndex((byte) => byte < 0x80) + 1);
}

export function contains(bytes: Uint8Array, part: Uint8Array | string): boolean {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(Buffer.from(part));
}

/**
 * - `wrapped`: a frame, with at most the notice beside it.
 * - `stock`: the client's own Content is there to read.
 * - `notice`: only that something was withheld.
 */
export type Form = 'wrapped' | 'stock' | 'notice' | 'other';

export function formOf({ above, beneath }: Crossing): Form {
  const outside = decodePadded(beneath);
  const { body = null, attachments = [] } = dataMessageOf(outside) ?? {};
  const says = (notice: string) => attachments.length === 0 && (body ?? notice) === notice;
  if (above && contains(beneath, unpad(above))) return 'stock';
  if (fieldValue(outside, fields.frame)) return says(texts.notice) ? 'wrapped' : 'other';
  return body !== null && says(texts.withheld) ? 'notice' : 'other';
}
