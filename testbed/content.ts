// Signal's Content: what a client hands to libsignal, and gets back from it.
import { signalservice as Proto } from '@signalapp/mock-server/protos/compiled.js';
import type { Bytes } from './libsignal.ts';

export { Proto };

/** A protobuf message in which any field may be left out. */
export type Draft<T> = T extends Uint8Array
  ? T
  : T extends (infer Item)[]
    ? Draft<Item>[]
    : T extends number
      ? T
      : T extends object
        ? { [Key in keyof T]?: Draft<T[Key]> }
        : T;

export type Content = Draft<Proto.Content.Params>;
export type DataMessage = Draft<Proto.DataMessage.Params>;
export type Pointer = Draft<Proto.AttachmentPointer.Params>;

const paddingBlock = 80;
const terminator = 0x80;

export function encode(content: Content): Bytes {
  return Proto.Content.encode(content as Proto.Content.Params);
}

/** Ends with a terminator, then zeros up to one byte short of a whole block. */
export function pad(bytes: Uint8Array): Bytes {
  const padded = new Uint8Array(Math.ceil((bytes.length + 2) / paddingBlock) * paddingBlock - 1);
  padded.set(bytes);
  padded[bytes.length] = terminator;
  return padded;
}

export function unpad(padded: Bytes): Bytes {
  const end = padded.findLastIndex((byte) => byte !== 0);
  if (padded[end] !== terminator) throw new Error('the padding is invalid');
  return padded.subarray(0, end);
}

export function decodePadded(padded: Bytes): Proto.Content {
  return Proto.Content.decode(unpad(padded));
}

export function data(dataMessage: DataMessage): Content {
  return { content: { dataMessage } };
}

export function text(body: string, more: DataMessage = {}): Content {
  return data({ body, ...more });
}

export function deliveryReceipt(timestamp: number): Content {
  const type = Proto.ReceiptMessage.Type.DELIVERY;
  return { content: { receiptMessage: { type, timestamp: [BigInt(timestamp)] } } };
}

/** The message that a user would be shown, be it direct, an edit, or in a sync transcript. */
export function dataMessageOf(content: Proto.Content): Proto.DataMessage | undefined;
export function dataMessageOf(content: Content): DataMessage | undefined;
export function dataMessageOf({ content }: Content): DataMessage | undefined {
  const sent = content?.syncMessage?.content?.sent;
  const edit = content?.editMessage ?? sent?.editMessage;
  return content?.dataMessage ?? sent?.message ?? edit?.dataMessage ?? undefined;
}

/** A copy of `content` whose data message, if it has one, has these fields too. */
export function withFields(content: Content, fields: DataMessage): Content {
  const copy = structuredClone(content);
  Object.assign(dataMessageOf(copy) ?? {}, fields);
  return copy;
}

/**
 * Tells our other devices what we sent to an account or, given none, to the group that the content
 * names. Receipts, typing and the like have no transcript.
 */
export function transcriptOf(
  { content }: Content,
  timestamp: number,
  destination: Bytes | null,
): Content | undefined {
  const { dataMessage: message, editMessage, storyMessage } = content ?? {};
  if (!message && !editMessage && !storyMessage) return undefined;
  const sent = {
    timestamp: BigInt(timestamp),
    destinationServiceIdBinary: destination,
    message: message ?? null,
    editMessage: editMessage ?? null,
    storyMessage: storyMessage ?? null,
  };
  return { content: { syncMessage: { content: { sent } } } };
}
