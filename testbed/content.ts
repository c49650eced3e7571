// Signal's Content: what a client hands to libsignal, and gets back from it.
import { signalservice as Proto } from '@signalapp/mock-server/protos/compiled.js';
import type { Bytes } from './libsignal.ts';
import { field } from './protobuf.ts';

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
export type Transcript = Draft<Proto.SyncMessage.Sent.Params>;
export type Pointer = Draft<Proto.AttachmentPointer.Params>;

const paddingBlock = 80;
const terminator = 0x80;

const numbers = { dataMessage: 1, syncMessage: 2, sent: 1, sentMessage: 3 };

/** The mock's encoders drop `$unknown`, so the way down to a data message is encoded in parts. */
function encodePart<Params extends { $unknown?: Bytes[] | null }>(
  type: { encode(message: Params): Bytes },
  message: NoInfer<Draft<Params>>,
  ...inner: Bytes[]
): Bytes {
  const whole = message as Params;
  return Buffer.concat([...inner, type.encode(whole), ...(whole.$unknown ?? [])]);
}

function encodeSync(sync: Draft<Proto.SyncMessage.Params>): Bytes {
  const sent = sync.content?.sent;
  if (!sent?.message) return encodePart(Proto.SyncMessage, sync);
  const message = field(numbers.sentMessage, encodePart(Proto.DataMessage, sent.message));
  const transcript = encodePart(Proto.SyncMessage.Sent, { ...sent, message: null }, message);
  return encodePart(Proto.SyncMessage, { ...sync, content: null }, field(numbers.sent, transcript));
}

export function encode(content: Content): Bytes {
  const { dataMessage, syncMessage } = content.content ?? {};
  const inner = dataMessage
    ? field(numbers.dataMessage, encodePart(Proto.DataMessage, dataMessage))
    : syncMessage && field(numbers.syncMessage, encodeSync(syncMessage));
  if (!inner) return encodePart(Proto.Content, content);
  return encodePart(Proto.Content, { ...content, content: null }, inner);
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

export function edit(target: number, body: string): Content {
  return {
    content: { editMessage: { targetSentTimestamp: BigInt(target), dataMessage: { body } } },
  };
}

export function deletion(target: number): Content {
  return data({ delete: { targetSentTimestamp: BigInt(target) } });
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

/** A copy of `content` that names a group, in the place that its kind has for that. */
export function inGroup(
  content: Content,
  { masterKey, id }: { masterKey: Bytes; id: Bytes },
): Content {
  const group = { masterKey, revision: 0 };
  const copy = withFields(content, { groupV2: group });
  const { storyMessage, typingMessage } = copy.content ?? {};
  if (storyMessage) storyMessage.group = group;
  if (typingMessage) typingMessage.groupId = id;
  return copy;
}

/** Tells our other devices what we sent, and where. Receipts, typing and the like have none. */
export function transcriptOf(
  { content }: Content,
  timestamp: number,
  destination: Transcript,
): Content | undefined {
  const { dataMessage: message, editMessage, storyMessage } = content ?? {};
  if (!message && !editMessage && !storyMessage) return undefined;
  const sent = {
    ...destination,
    timestamp: BigInt(timestamp),
    message: message ?? null,
    editMessage: editMessage ?? null,
    storyMessage: storyMessage ?? null,
  };
  return { content: { syncMessage: { content: { sent } } } };
}
