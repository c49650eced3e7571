// "Notation" in docs/protocol.md. This folder implements that page, and shares no code with the C++.
import { gcm } from '@noble/ciphers/aes.js';
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, concatBytes, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';

export { bytesToHex as hex, concatBytes as join, hexToBytes as unhex, utf8ToBytes as utf8 };

export type Bytes = Uint8Array;
export type Random = (size: number) => Bytes;

export const EMPTY: Bytes = new Uint8Array();
export const U32_MAX = 2 ** 32 - 1;

export class Rejected extends Error {
  readonly code: string;

  constructor(code: string) {
    super(code);
    this.code = code;
  }
}

export function reject(code: string): never {
  throw new Rejected(code);
}

export const equal = (a: Bytes, b: Bytes): boolean => Buffer.compare(a, b) === 0;

const unsigned = (value: number, size: number): Bytes =>
  hexToBytes(value.toString(16).padStart(2 * size, '0'));

export const u8 = (value: number): Bytes => unsigned(value, 1);
export const u32 = (value: number): Bytes => unsigned(value, 4);
export const u64 = (value: number): Bytes => unsigned(value, 8);

export function varint(value: number): Bytes {
  return value < 128 ? u8(value) : concatBytes(u8(128 + (value % 128)), varint(value >>> 7));
}

export const sized = (bytes: Bytes): Bytes => concatBytes(varint(bytes.length), bytes);

/** A count of one byte, and then the items. */
export const counted = (items: Bytes[]): Bytes => concatBytes(u8(items.length), ...items);

export const isAscending = (ids: string[]): boolean =>
  ids.every((id, index) => (ids[index - 1] ?? '') < id);

export const L = (name: string): Bytes => utf8ToBytes(`pqwrap v1 ${name}\0`);
export const H = (...parts: Bytes[]): Bytes => sha256(concatBytes(...parts));
export const MAC = (key: Bytes, ...parts: Bytes[]): Bytes =>
  hmac(sha256, key, concatBytes(...parts));

export function encrypt(key: Bytes, nonce: Bytes, ad: Bytes, text: Bytes): Bytes {
  return gcm(key, nonce, ad).encrypt(text);
}

export function decrypt(key: Bytes, nonce: Bytes, ad: Bytes, ciphertext: Bytes): Bytes {
  try {
    return gcm(key, nonce, ad).decrypt(ciphertext);
  } catch {
    return reject('authentication_failed');
  }
}

export class Reader {
  readonly #bytes: Bytes;
  #offset = 0;

  constructor(bytes: Bytes) {
    this.#bytes = bytes;
  }

  get left(): number {
    return this.#bytes.length - this.#offset;
  }

  /** All that has been read. */
  get before(): Bytes {
    return this.#bytes.slice(0, this.#offset);
  }

  take(size: number): Bytes {
    if (size > this.left) reject('truncated');
    this.#offset += size;
    return this.#bytes.slice(this.#offset - size, this.#offset);
  }

  unsigned(size: number): number {
    return this.take(size).reduce((value, byte) => value * 256 + byte, 0);
  }

  varint(): number {
    let value = 0;
    for (let size = 1; size <= 5; size++) {
      const byte = this.unsigned(1);
      value += (byte % 128) * 128 ** (size - 1);
      if (byte >= 128) continue;
      if (value <= U32_MAX && varint(value).length === size) return value;
      break;
    }
    return reject('malformed');
  }

  sized(limit: number): Bytes {
    const size = this.varint();
    return size > limit ? reject('too_large') : this.take(size);
  }

  rest(): Bytes {
    return this.take(this.left);
  }
}

export function readCounted<T>(reader: Reader, most: number, read: () => T): T[] {
  const length = reader.unsigned(1);
  return length <= most ? Array.from({ length }, read) : reject('too_large');
}

/** Reads one structure, which must be all of `bytes`. */
export function parse<T>(bytes: Bytes, read: (reader: Reader) => T): T {
  const reader = new Reader(bytes);
  const value = read(reader);
  return reader.left === 0 ? value : reject('malformed');
}
