// The table of KEMs in docs/protocol.md.
import { ml_kem768_x25519 } from '@noble/post-quantum/hybrid.js';
import { ml_kem1024, ml_kem768 } from '@noble/post-quantum/ml-kem.js';

import { hex, reject, type Bytes, type Random } from './notation.ts';

export const KEMS = {
  'ml-kem-768': { id: 1, key: 1184, ciphertext: 1088, seed: 64, coins: 32, noble: ml_kem768 },
  'ml-kem-1024': { id: 2, key: 1568, ciphertext: 1568, seed: 64, coins: 32, noble: ml_kem1024 },
  'x-wing': { id: 3, key: 1216, ciphertext: 1120, seed: 32, coins: 64, noble: ml_kem768_x25519 },
};

export type Kem = keyof typeof KEMS;

export const ALL_KEMS = Object.keys(KEMS) as Kem[];

export interface KeyPair {
  publicKey: Bytes;
  secretKey: Bytes;
}

export function kemWithId(id: number): Kem {
  return ALL_KEMS.find((kem) => KEMS[kem].id === id) ?? reject('unsupported_version');
}

export function keyPair(kem: Kem, seed: Bytes): KeyPair {
  return KEMS[kem].noble.keygen(seed.slice(0, KEMS[kem].seed));
}

export function encapsulate(kem: Kem, key: Bytes, random: Random): { ct: Bytes; ss: Bytes } {
  const coins = random(64).slice(0, KEMS[kem].coins);
  const { cipherText, sharedSecret } = KEMS[kem].noble.encapsulate(key, coins);
  return { ct: cipherText, ss: sharedSecret };
}

export function decapsulate(kem: Kem, pair: KeyPair, ct: Bytes): Bytes {
  try {
    return KEMS[kem].noble.decapsulate(ct, pair.secretKey);
  } catch {
    return reject('authentication_failed');
  }
}

/** Checking a key is slow, and bundles show the same ones again and again. */
const passed = new Set<string>();

/** Noble makes both checks of a public key as it encapsulates. */
export function checkedKey(kem: Kem, key: Bytes): Bytes {
  if (passed.has(kem + hex(key))) return key;
  try {
    encapsulate(kem, key, (size) => new Uint8Array(size));
    passed.add(kem + hex(key));
    return key;
  } catch {
    return reject('invalid_key');
  }
}
