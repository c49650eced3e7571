// Protobuf fields that Signal's schema does not name.
import type { Bytes } from './libsignal.ts';

export function varint(value: number): number[] {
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

export function fieldValue({ $unknown }: { $unknown: Bytes[] }, number: number): Bytes | undefined {
  const sized = $unknown.find((raw) => isField(raw, number))?.subarray(tagOf(number).length);
  return sized?.subarray(sized.findIndex((byte) => byte < 0x80) + 1);
}
