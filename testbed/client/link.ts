// Links a new device to an account, as scanning Desktop's QR code does.
import { createDecipheriv, randomBytes, randomInt } from 'node:crypto';
import { Proto } from '../content.ts';
import type { Address, Bytes, Libsignal, Signal } from '../libsignal.ts';
import { fetchJson, localNet, quietListener, toBase64 } from './connection.ts';
import type { Endpoint } from './connection.ts';
import { Database } from './database.ts';
import { credentialsIn, openStores } from './store.ts';
import type { Stores } from './store.ts';

// Sessions beyond these start without a one-time key, which Signal allows.
const oneTimePreKeys = 8;
const maxRegistrationId = 0x3fff;

/** The phone's part. It resolves when the new device has published its keys. */
export type Scan = (url: string) => Promise<unknown>;

function decryptProvisioning(signal: Libsignal, key: Signal.PrivateKey, envelope: Bytes) {
  const { publicKey, body } = Proto.ProvisionEnvelope.decode(envelope);
  if (!publicKey || !body) throw new Error('the provisioning envelope is incomplete');
  const secret = key.agree(signal.PublicKey.deserialize(publicKey));
  const cipherKey = signal.hkdf(32, secret, Buffer.from('TextSecure Provisioning Message'), null);
  // A version byte, the IV, the ciphertext and a MAC, which our own phone has no need of.
  const cipher = createDecipheriv('aes-256-cbc', cipherKey, body.subarray(1, 17));
  const plaintext = Buffer.concat([cipher.update(body.subarray(17, -32)), cipher.final()]);
  const { aciBinary, aciIdentityKeyPrivate, provisioningCode } =
    Proto.ProvisionMessage.decode(plaintext);
  if (!aciBinary || !aciIdentityKeyPrivate) throw new Error('the phone sent no identity');
  const aci = signal.Aci.fromUuidBytes(aciBinary).getServiceIdString();
  return { aci, identityKey: aciIdentityKeyPrivate, provisioningCode };
}

async function provision(signal: Libsignal, net: Signal.Net.Net, scan: Scan) {
  const key = signal.PrivateKey.generate();
  const address = Promise.withResolvers<string>();
  const envelope = Promise.withResolvers<Bytes>();
  const connection = await net.connectProvisioning({
    ...quietListener,
    onReceivedAddress(value, ack) {
      ack.send(200);
      address.resolve(value);
    },
    onReceivedEnvelope(value, ack) {
      ack.send(200);
      envelope.resolve(value);
    },
  });
  const publicKey = toBase64(key.getPublicKey().serialize());
  const query = new URLSearchParams({ uuid: await address.promise, pub_key: publicKey });
  const scanned = scan(`sgnl://linkdevice?${query.toString()}`);
  scanned.catch(envelope.reject);
  const account = decryptProvisioning(signal, key, await envelope.promise);
  await connection.disconnect();
  return { ...account, scanned };
}

async function makeSignedKeys(signal: Libsignal, store: Stores) {
  const keyId = 1;
  const identity = await store.getIdentityKey();
  const publish = (publicKey: Bytes, signature: Bytes) => ({
    keyId,
    publicKey: toBase64(publicKey),
    signature: toBase64(signature),
  });

  const curve = signal.PrivateKey.generate();
  const curvePublic = curve.getPublicKey();
  const curveSignature = identity.sign(curvePublic.serialize());
  await store.saveSignedPreKey(
    keyId,
    signal.SignedPreKeyRecord.new(keyId, Date.now(), curvePublic, curve, curveSignature),
  );

  const kyber = signal.KEMKeyPair.generate();
  const kyberSignature = identity.sign(kyber.getPublicKey().serialize());
  await store.saveKyberPreKey(
    keyId,
    signal.KyberPreKeyRecord.new(keyId, Date.now(), kyber, kyberSignature),
  );
  return {
    aciSignedPreKey: publish(curvePublic.serialize(), curveSignature),
    aciPqLastResortPreKey: publish(kyber.getPublicKey().serialize(), kyberSignature),
  };
}

function makeOneTimeKeys(signal: Libsignal, store: Stores) {
  const keys = Array.from({ length: oneTimePreKeys }, async (_, index) => {
    const keyId = index + 1;
    const key = signal.PrivateKey.generate();
    await store.savePreKey(keyId, signal.PreKeyRecord.new(keyId, key.getPublicKey(), key));
    return { keyId, publicKey: toBase64(key.getPublicKey().serialize()) };
  });
  return Promise.all(keys);
}

function authorization(user: string, password: string): [string, string][] {
  return [['authorization', `Basic ${toBase64(`${user}:${password}`)}`]];
}

/** Leaves in `folder` all that a client needs to start. */
export async function link(
  signal: Libsignal,
  endpoint: Endpoint,
  folder: string,
  scan: Scan,
): Promise<Address> {
  const net = localNet(signal, endpoint);
  const { aci, identityKey, provisioningCode, scanned } = await provision(signal, net, scan);
  const password = randomBytes(16).toString('hex');
  const registrationId = randomInt(1, maxRegistrationId);
  const database = new Database(folder);
  const store = openStores(signal, database, { identityKey, registrationId });
  const chat = await net.connectUnauthenticatedChat(quietListener);

  const { deviceId } = await fetchJson<{ deviceId: number }>(chat, {
    verb: 'PUT',
    path: '/v1/devices/link',
    headers: authorization(aci, password),
    json: {
      verificationCode: provisioningCode,
      accountAttributes: { fetchesMessages: true, registrationId, name: 'testbed' },
      ...(await makeSignedKeys(signal, store)),
    },
  });
  await fetchJson(chat, {
    verb: 'PUT',
    path: '/v2/keys?identity=aci',
    headers: authorization(`${aci}.${deviceId}`, password),
    json: { preKeys: await makeOneTimeKeys(signal, store) },
  });
  credentialsIn(database).put('own', { aci, deviceId, password, registrationId, identityKey });
  await Promise.all([scanned, chat.disconnect(), database.close()]);
  return { aci, deviceId };
}
