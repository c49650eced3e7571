// Links a new device to an account, as scanning Desktop's QR code does.
import { createDecipheriv, randomBytes } from 'node:crypto';
import { Proto } from '../content.ts';
import type { Address, Bytes, Libsignal, Signal } from '../libsignal.ts';
import { fetchJson, localNet, quietListener, toBase64 } from './connection.ts';
import type { Endpoint } from './connection.ts';
import { Database } from './database.ts';
import { credentialsIn, openStores } from './store.ts';
import type { Stores } from './store.ts';

// Sessions beyond these start without a one-time key, which Signal allows.
const oneTimePreKeys = 8;
const kinds = ['aci', 'pni'] as const;

export interface NewDevice {
  endpoint: Endpoint;
  folder: string;
  /** By this alone can others tell the device from an earlier one that had its id. */
  registrationId: number;
}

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
  const message = Proto.ProvisionMessage.decode(plaintext);
  const { aciBinary, pniBinary, aciIdentityKeyPrivate, pniIdentityKeyPrivate } = message;
  if (!aciBinary || !pniBinary || !aciIdentityKeyPrivate || !pniIdentityKeyPrivate) {
    throw new Error('the phone sent no identity');
  }
  return {
    aci: signal.Aci.fromUuidBytes(aciBinary).getServiceIdString(),
    pni: signal.Pni.fromUuidBytes(pniBinary).getServiceIdString(),
    identityKeys: { aci: aciIdentityKeyPrivate, pni: pniIdentityKeyPrivate },
    provisioningCode: message.provisioningCode,
  };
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

async function makeSignedKeys(signal: Libsignal, store: Stores, kind: (typeof kinds)[number]) {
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
    [`${kind}SignedPreKey`]: publish(curvePublic.serialize(), curveSignature),
    [`${kind}PqLastResortPreKey`]: publish(kyber.getPublicKey().serialize(), kyberSignature),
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
  { endpoint, folder, registrationId }: NewDevice,
  scan: Scan,
): Promise<Address> {
  const net = localNet(signal, endpoint);
  const { aci, pni, identityKeys, provisioningCode, scanned } = await provision(signal, net, scan);
  const password = randomBytes(16).toString('hex');
  const keys = {
    aci: { identityKey: identityKeys.aci, registrationId },
    pni: { identityKey: identityKeys.pni, registrationId },
  };
  const database = new Database(folder, { sync: false });
  const storeOf = (kind: keyof typeof keys) => openStores(signal, database, keys[kind], kind);
  const chat = await net.connectUnauthenticatedChat(quietListener);

  const { deviceId } = await fetchJson<{ deviceId: number }>(chat, {
    verb: 'PUT',
    path: '/v1/devices/link',
    headers: authorization(aci, password),
    json: {
      verificationCode: provisioningCode,
      accountAttributes: {
        fetchesMessages: true,
        registrationId,
        pniRegistrationId: registrationId,
        name: 'testbed',
      },
      ...(await makeSignedKeys(signal, storeOf('aci'), 'aci')),
      ...(await makeSignedKeys(signal, storeOf('pni'), 'pni')),
    },
  });
  for (const kind of kinds) {
    await fetchJson(chat, {
      verb: 'PUT',
      path: `/v2/keys?identity=${kind}`,
      headers: authorization(`${aci}.${deviceId}`, password),
      json: { preKeys: await makeOneTimeKeys(signal, storeOf(kind)) },
    });
  }
  credentialsIn(database).put('own', { aci, pni, deviceId, password, keys });
  await Promise.all([scanned, chat.disconnect(), database.close()]);
  return { aci, deviceId };
}
