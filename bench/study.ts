// The study's construction on @noble: a fresh ML-KEM-768 secret as the key for AES-256-GCM. It is a
// baseline only, and gets @noble's prepared keys, which are its fastest use.
import { gcm } from '@noble/ciphers/aes.js';
import { ml_kem768 as kem } from '@noble/post-quantum/ml-kem.js';
import type { Bytes } from '../testbed/libsignal.ts';

const capsuleSize = 1088;
// Each key is used once. The study's 1,104 bytes leave no room to send a nonce.
const nonce = new Uint8Array(12);

export const seedSize = 64;

/** The milliseconds that sealing spent on the KEM, and on the bulk cipher. */
export interface Split {
  kemMs: number;
  bulkMs: number;
}

export interface Study {
  seal: (plaintext: Uint8Array, onSplit?: (split: Split) => void) => Bytes;
  open: (message: Uint8Array) => Bytes;
}

/** One end of a conversation. Both keys come from seeds. */
export function study(ownSeed: Uint8Array, peerSeed: Uint8Array): Study {
  const { publicKey, secretKey } = kem.keygen(ownSeed);
  const own = kem.prepare(publicKey);
  const peer = kem.prepare(kem.keygen(peerSeed).publicKey);
  return {
    seal(plaintext, onSplit) {
      const start = performance.now();
      const { cipherText, sharedSecret } = peer.encapsulate();
      const keyed = performance.now();
      const body = gcm(sharedSecret, nonce).encrypt(plaintext);
      onSplit?.({ kemMs: keyed - start, bulkMs: performance.now() - keyed });
      return Buffer.concat([cipherText, body]);
    },
    open(message) {
      const secret = own.decapsulate(message.subarray(0, capsuleSize), secretKey);
      return gcm(secret, nonce).decrypt(message.subarray(capsuleSize));
    },
  };
}
