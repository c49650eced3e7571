// Reads what libsignal really saw, without the layer's help.
import { texts } from 'pqwrap/signal';
import { dataMessageOf, decodePadded, unpad } from './content.ts';
import { fieldValue } from './protobuf.ts';
import type { Crossing } from './tap.ts';

/** The fields that pqwrap adds to Content, as docs/signal.md gives them. */
export const fields = { frame: 28785, card: 28786, handshake: 28787 };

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
