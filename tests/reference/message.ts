// "Messages" in docs/protocol.md: the encoding, riders' tags and encryption (F2).
import { decrypt, encrypt, equal, hex, join, L, MAC, Reader, reject } from './notation.ts';
import { sized, u32, u8, unhex, varint, type Bytes, type Random } from './notation.ts';

const MESSAGE = 0x84;
const HAS_EXTENSIONS = 0x01;
const FROM_RESPONDER = 0x02;
const RESERVED = 0x0c;

export const LIMITS = {
  content: 131_072,
  context: 4096,
  extensions: 16_384,
  body: 8192,
  message: 196_608,
  riders: 9,
};

export const Role = { initiator: 0, responder: 1 } as const;
export type Role = 0 | 1;

export const Kind = { opening: 1, reply: 2, ping: 3 } as const;
export const Extension = { offer: 1, answer: 2, prekey: 3, taken: 4, statements: 5 } as const;

export type Extensions = Map<number, Bytes>;

/** Ids and checks are kept in hex, which compares as the bytes do. */
export interface Header {
  role: Role;
  session: string;
  epoch: number;
  check: string;
  counter: number;
  previous: number;
}

interface Rider {
  kind: number;
  session: string;
  body: Bytes;
}

export interface OutgoingRider extends Rider {
  link: Bytes;
  role: Role;
}

export interface IncomingRider extends Rider {
  before: Bytes;
  tag: Bytes;
}

export interface Payload {
  extensions: Extensions;
  content: Bytes;
}

export interface Message extends Header {
  hasExtensions: boolean;
  riders: IncomingRider[];
  before: Bytes;
  salt: Bytes;
  ciphertext: Bytes;
}

const tagOf = (link: Bytes, role: Role, before: Bytes): Bytes =>
  MAC(link, L('rider'), u8(role), before).slice(0, 16);

export const hasTag = (rider: IncomingRider, link: Bytes, role: Role): boolean =>
  equal(rider.tag, tagOf(link, role, rider.before));

/** All of a message before its salt. */
export function encodeFront(header: Header, riders: OutgoingRider[], payload: Payload): Bytes {
  const flags =
    (payload.extensions.size > 0 ? HAS_EXTENSIONS : 0) |
    (header.role === Role.responder ? FROM_RESPONDER : 0) |
    (riders.length << 4);
  let bytes: Bytes = join(u8(MESSAGE), u8(flags), unhex(header.session), varint(header.epoch));
  bytes = join(bytes, unhex(header.check), varint(header.counter), varint(header.previous));
  for (const rider of riders.toSorted((a, b) => (a.session < b.session ? -1 : 1))) {
    bytes = join(bytes, u8(rider.kind), unhex(rider.session), sized(rider.body));
    bytes = join(bytes, tagOf(rider.link, rider.role, bytes));
  }
  return bytes;
}

function readRiders(reader: Reader, count: number): IncomingRider[] {
  const riders: IncomingRider[] = [];
  while (riders.length < count) {
    const kind = reader.unsigned(1);
    const session = hex(reader.take(8));
    const body = reader.sized(LIMITS.body);
    if (kind < Kind.opening || kind > Kind.ping) reject('malformed');
    if (kind === Kind.ping && body.length > 0) reject('malformed');
    if (riders.some((rider) => rider.session >= session)) reject('malformed');
    riders.push({ kind, session, body, before: reader.before, tag: reader.take(16) });
  }
  if (riders.filter(({ kind }) => kind === Kind.opening).length > 1) reject('malformed');
  return riders;
}

export function parseMessage(bytes: Bytes): Message {
  if (bytes.length > LIMITS.message) reject('too_large');
  const reader = new Reader(bytes);
  if (reader.unsigned(1) !== MESSAGE) reject('wrong_kind');
  const flags = reader.unsigned(1);
  if ((flags & RESERVED) !== 0 || flags >> 4 > LIMITS.riders) reject('malformed');
  return {
    hasExtensions: (flags & HAS_EXTENSIONS) !== 0,
    role: (flags & FROM_RESPONDER) === 0 ? Role.initiator : Role.responder,
    session: hex(reader.take(8)),
    epoch: reader.varint(),
    check: hex(reader.take(3)),
    counter: reader.varint(),
    previous: reader.varint(),
    riders: readRiders(reader, flags >> 4),
    before: reader.before,
    salt: reader.take(12),
    ciphertext: reader.left < 16 ? reject('truncated') : reader.rest(),
  };
}

function encodePayload({ extensions, content }: Payload): Bytes {
  if (extensions.size === 0) return content;
  const sorted = [...extensions].sort(([a], [b]) => a - b);
  return join(sized(join(...sorted.flatMap(([type, value]) => [u8(type), sized(value)]))), content);
}

function parseExtensions(bytes: Bytes): Extensions {
  const reader = new Reader(bytes);
  const extensions: Extensions = new Map();
  do {
    const type = reader.unsigned(1);
    if ([...extensions.keys()].some((earlier) => earlier >= type)) reject('malformed');
    extensions.set(type, reader.sized(LIMITS.extensions));
  } while (reader.left > 0);
  return extensions;
}

export function encryptFrame(
  key: Bytes,
  front: Bytes,
  context: Bytes,
  payload: Payload,
  random: Random,
): Bytes {
  const ad = join(front, u8(0), context);
  const text = encodePayload(payload);
  const salt = MAC(key, L('salt'), random(32), u32(ad.length), ad, text).slice(0, 12);
  return join(front, salt, encrypt(MAC(key, L('key'), salt), salt, ad, text));
}

export function decryptFrame(key: Bytes, message: Message, binding: Bytes): Payload {
  const { before, salt, ciphertext } = message;
  const ad = join(before, binding);
  const reader = new Reader(decrypt(MAC(key, L('key'), salt), salt, ad, ciphertext));
  const extensions = message.hasExtensions
    ? parseExtensions(reader.sized(LIMITS.extensions))
    : new Map<number, Bytes>();
  if (reader.left > LIMITS.content) reject('too_large');
  return { extensions, content: reader.rest() };
}
