// The encoding and encryption of "The bundle (D1, D2)" in docs/protocol.md.
import { digitsOf, encodeIdentity, encodePrekey, fingerprint, idOf } from './card.ts';
import { readIdentity, readPrekey, type Card, type Identity } from './card.ts';
import { Level, MOST_DEPTH, Policy, type Contact, type Key } from './contact.ts';
import { address } from './handshake.ts';
import { decapsulate, encapsulate, KEMS, type KeyPair } from './kem.ts';
import { counted, decrypt, EMPTY, encrypt, equal, H, hex, isAscending } from './notation.ts';
import { join, L, MAC, parse, readCounted, Reader, reject, sized } from './notation.ts';
import { u32, u8, unhex, utf8, varint, type Bytes, type Random } from './notation.ts';
import { encodeSibling, MOST, parseSibling } from './roster.ts';

const BUNDLE = 0x87;
const MOST_BYTES = 64 * 2 ** 20;
const Mark = { proved: 1, ousted: 2, removed: 4 } as const;

export interface Bundle {
  maker: Card;
  siblings: Card[];
  retired: string[];
  defaultPolicy: number;
  rekeyInterval: number;
  contacts: Contact[];
}

function encodeKey(key: Key): Bytes {
  const marks =
    (key.proved ? Mark.proved : 0) |
    (key.ousted ? Mark.ousted : 0) |
    (key.removed ? Mark.removed : 0);
  return join(
    unhex(key.id),
    Uint8Array.of(key.own, key.lent, key.depth, marks),
    sized(unhex(key.vouchedBy.join(''))),
    sized(unhex(key.retiredBy.join(''))),
    sized(key.identity ? encodeIdentity(key.identity) : EMPTY),
    sized(key.prekey ? encodePrekey(key.prekey) : EMPTY),
  );
}

function encodeContact({ name, policy, disputed, signal, keys }: Contact): Bytes {
  const flags = Uint8Array.of(policy, Number(disputed));
  return join(sized(utf8(name)), flags, sized(signal), counted(keys.map(encodeKey)));
}

export function encodeBundle(bundle: Bundle): Bytes {
  return join(
    encodeSibling(bundle.maker),
    counted(bundle.siblings.map(encodeSibling)),
    counted(bundle.retired.map((id) => unhex(id))),
    u8(bundle.defaultPolicy),
    u32(bundle.rekeyInterval),
    varint(bundle.contacts.length),
    ...bundle.contacts.map(encodeContact),
  );
}

function readAtMost(reader: Reader, most: number): number {
  const value = reader.unsigned(1);
  return value <= most ? value : reject('malformed');
}

function readList(reader: Reader): string[] {
  const list = new Reader(reader.sized(MOST_BYTES));
  const ids: string[] = [];
  while (list.left > 0) ids.push(hex(list.take(32)));
  return isAscending(ids) ? ids : reject('malformed');
}

function readOptional<T>(reader: Reader, read: (inner: Reader) => T): T | undefined {
  const bytes = reader.sized(MOST_BYTES);
  return bytes.length > 0 ? parse(bytes, read) : undefined;
}

function readKey(reader: Reader): Key {
  const id = hex(reader.take(32));
  const own = readAtMost(reader, Level.verified);
  const lent = readAtMost(reader, Level.verified);
  const depth = readAtMost(reader, MOST_DEPTH);
  const bits = readAtMost(reader, Mark.proved | Mark.ousted | Mark.removed);
  const marks = {
    proved: (bits & Mark.proved) !== 0,
    ousted: (bits & Mark.ousted) !== 0,
    removed: (bits & Mark.removed) !== 0,
  };
  const lists = { vouchedBy: readList(reader), retiredBy: readList(reader) };
  const identity = readOptional(reader, readIdentity);
  if (identity && idOf(identity) !== id) reject('malformed');
  const prekey = readOptional(reader, (inner) =>
    readPrekey(inner, identity?.kem ?? reject('malformed')),
  );
  return { id, own, lent, depth, ...lists, ...marks, identity, prekey };
}

function readContact(reader: Reader): Contact {
  const contact = {
    name: Buffer.from(reader.sized(MOST_BYTES)).toString(),
    policy: readAtMost(reader, Policy.default),
    disputed: readAtMost(reader, 1) === 1,
    signal: reader.sized(MOST_BYTES),
    keys: readCounted(reader, 64, () => readKey(reader)),
  };
  return isAscending(contact.keys.map(({ id }) => id)) ? contact : reject('malformed');
}

export function parseBundle(plaintext: Bytes): Bundle {
  return parse(plaintext, (reader) => {
    const readSibling = () => parseSibling(reader.sized(MOST_BYTES));
    return {
      maker: readSibling(),
      siblings: readCounted(reader, MOST.vouched, readSibling),
      retired: readCounted(reader, MOST.retired, () => hex(reader.take(32))),
      defaultPolicy: readAtMost(reader, Policy.require),
      rekeyInterval: reader.unsigned(4),
      contacts: Array.from({ length: reader.varint() }, () => readContact(reader)),
    };
  });
}

const bundleKey = (to: Identity, header: Bytes, ss: Bytes): Bytes =>
  MAC(H(L('bundle'), fingerprint(to), header), ss);

export function encryptBundle(to: Identity, plaintext: Bytes, random: Random): Bytes {
  const { ct, ss } = encapsulate(to.kem, to.key, random);
  const header = join(u8(BUNDLE), address(to), ct, u32(plaintext.length));
  const K = bundleKey(to, header, ss);
  const salt = MAC(K, L('salt'), plaintext).slice(0, 12);
  return join(header, salt, encrypt(MAC(K, L('key'), salt), salt, header, plaintext));
}

export function decryptBundle(us: Identity, pair: KeyPair, bytes: Bytes): Bytes {
  const { header, ct, salt, ciphertext } = parse(bytes, (reader) => {
    if (reader.unsigned(1) !== BUNDLE) reject('wrong_kind');
    if (!equal(reader.take(3), address(us))) reject('wrong_recipient');
    const ct = reader.take(KEMS[us.kem].ciphertext);
    const size = reader.unsigned(4);
    if (size > MOST_BYTES) reject('too_large');
    return { ct, header: reader.before, salt: reader.take(12), ciphertext: reader.take(size + 16) };
  });
  const K = bundleKey(us, header, decapsulate(us.kem, pair, ct));
  return decrypt(MAC(K, L('key'), salt), salt, header, ciphertext);
}

export const isBundle = (bytes: Bytes): boolean => bytes[0] === BUNDLE;

export const linkNumber = (to: Identity, bundle: Bytes): string =>
  digitsOf(H(L('link number'), fingerprint(to), bundle));
