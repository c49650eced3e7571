// "Identities and cards" in docs/protocol.md.
import { checkedKey, KEMS, kemWithId, type Kem } from './kem.ts';
import { equal, H, hex, join, L, parse, reject, sized, u64, u8, utf8 } from './notation.ts';
import type { Bytes, Reader } from './notation.ts';

const CARD = 0x81;
const LATEST_EXPIRY = 253_402_300_799;
const BARRED = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb]/u;

export interface Identity {
  kem: Kem;
  key: Bytes;
  name: string;
}

export interface Prekey {
  key: Bytes;
  expiry: number;
}

export interface Card {
  identity: Identity;
  prekey: Prekey;
}

export function encodeIdentity({ kem, key, name }: Identity): Bytes {
  return join(u8(KEMS[kem].id), key, sized(utf8(name)));
}

export function readIdentity(reader: Reader): Identity {
  const kem = kemWithId(reader.unsigned(1));
  const key = checkedKey(kem, reader.take(KEMS[kem].key));
  const encoded = reader.sized(128);
  const name = Buffer.from(encoded).toString();
  if (!equal(utf8(name), encoded) || BARRED.test(name)) reject('malformed');
  return { kem, key, name };
}

export const fingerprint = (identity: Identity): Bytes =>
  H(L('fingerprint'), encodeIdentity(identity));

/** The fingerprint in hex. */
export const idOf = (identity: Identity): string => hex(fingerprint(identity));

export const encodePrekey = ({ key, expiry }: Prekey): Bytes => join(key, u64(expiry));

export function readPrekey(reader: Reader, kem: Kem): Prekey {
  const key = checkedKey(kem, reader.take(KEMS[kem].key));
  const expiry = reader.unsigned(8);
  return expiry <= LATEST_EXPIRY ? { key, expiry } : reject('malformed');
}

export const prekeyId = ({ key }: Prekey): string => hex(H(L('prekey id'), key).slice(0, 8));

const checksum = (before: Bytes): Bytes => H(L('checksum'), before).slice(0, 8);

export function encodeCard({ identity, prekey }: Card): Bytes {
  const before = join(u8(CARD), encodeIdentity(identity), encodePrekey(prekey));
  return join(before, checksum(before));
}

export function parseCard(bytes: Bytes): Card {
  return parse(bytes, (reader) => {
    if (reader.unsigned(1) !== CARD) reject('wrong_kind');
    const identity = readIdentity(reader);
    const prekey = readPrekey(reader, identity.kem);
    if (!equal(checksum(reader.before), reader.take(8))) reject('malformed');
    return { identity, prekey };
  });
}

export const digitsOf = (hash: Bytes): string =>
  (BigInt(`0x${hex(hash)}`) % 10n ** 60n).toString().padStart(60, '0');

export function safetyNumber(a: Identity, b: Identity): { name: string; digits: string }[] {
  return [a, b]
    .sort((x, y) => Buffer.compare(fingerprint(x), fingerprint(y)))
    .map((identity) => ({ name: identity.name, digits: digitsOf(fingerprint(identity)) }));
}
