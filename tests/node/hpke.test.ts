// Sealed messages against another implementation of HPKE, by docs/formats.md alone.
import assert from 'node:assert/strict';
import { createHash, randomBytes } from 'node:crypto';
import { test } from 'node:test';

import * as noble from '@panva/hpke-noble';
import { CipherSuite } from 'hpke';
import { dearmor, Device, seal } from 'pqwrap';

const kems = [
  { kem: 'ml-kem-768', id: 1, factory: noble.KEM_ML_KEM_768, keySize: 1184, encSize: 1088 },
  { kem: 'ml-kem-1024', id: 2, factory: noble.KEM_ML_KEM_1024, keySize: 1568, encSize: 1568 },
  { kem: 'x-wing', id: 3, factory: noble.KEM_MLKEM768_X25519, keySize: 1216, encSize: 1120 },
] as const;

const cases = [
  { plaintext: Buffer.alloc(0), context: Buffer.alloc(0) },
  { plaintext: Buffer.from('héllo 🌍'), context: Buffer.from('a context') },
  { plaintext: randomBytes(65_536), context: Buffer.alloc(0) },
];

const join = (...parts: (Uint8Array | number)[]) =>
  Buffer.concat(parts.map((part) => (typeof part === 'number' ? Uint8Array.of(part) : part)));
const label = (name: string) => Buffer.from(`pqwrap v1 ${name}\0`);
const hash = (name: string, data: Uint8Array) =>
  createHash('sha256').update(label(name)).update(data).digest();

/** Without a name. The identity key serves as the prekey too. */
function cardOf(id: number, key: Uint8Array): Buffer {
  const expiry = Buffer.alloc(8);
  expiry.writeBigUInt64BE(2n ** 32n);
  const body = join(0x81, id, key, 0, key, expiry);
  return join(body, hash('checksum', body).subarray(0, 8));
}

for (const { kem, id, factory, keySize, encSize } of kems) {
  const suite = new CipherSuite(factory, noble.KDF_HKDF_SHA256, noble.AEAD_AES_256_GCM);
  const fingerprintOf = (key: Uint8Array) => hash('fingerprint', join(id, key, 0));
  const headerFor = (key: Uint8Array) => join(0x82, id, fingerprintOf(key).subarray(0, 2));
  const inputs = (key: Uint8Array, context: Uint8Array) => ({
    info: join(label('sealed'), headerFor(key), fingerprintOf(key)),
    aad: join(0, context),
  });

  test(`${kem}: ours open with hpke`, async () => {
    const pair = await suite.GenerateKeyPair();
    const key = await suite.SerializePublicKey(pair.publicKey);
    for (const { plaintext, context } of cases) {
      const message = Buffer.from(seal(cardOf(id, key), plaintext, { context }));
      assert.deepEqual(message.subarray(0, 4), headerFor(key));
      const [enc, ciphertext] = [message.subarray(4, 4 + encSize), message.subarray(4 + encSize)];
      const opened = await suite.Open(pair, enc, ciphertext, inputs(key, context));
      assert.deepEqual(Buffer.from(opened), plaintext);
    }
  });

  test(`${kem}: hpke's open here`, async () => {
    const device = Device.create({ kem });
    const [card] = dearmor(device.card());
    assert.ok(card instanceof Uint8Array);
    const key = card.slice(2, 2 + keySize);
    const header = headerFor(key);
    const publicKey = await suite.DeserializePublicKey(key);
    for (const { plaintext, context } of cases) {
      const sealed = await suite.Seal(publicKey, plaintext, inputs(key, context));
      const message = join(header, sealed.encapsulatedSecret, sealed.ciphertext);
      assert.deepEqual(Buffer.from(device.open(message, { context }).plaintext), plaintext);
    }
  });
}
