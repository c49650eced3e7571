// What any libsignal client has, with or without pqwrap: keys and sessions. These are in memory,
// and for one peer only.
import * as libsignal from '@signalapp/libsignal-client';

type Store = libsignal.SessionStore &
  libsignal.IdentityKeyStore &
  libsignal.PreKeyStore &
  libsignal.SignedPreKeyStore &
  libsignal.KyberPreKeyStore;

export function createStore() {
  const identity = libsignal.IdentityKeyPair.generate();
  const curve = libsignal.PrivateKey.generate();
  const kyber = libsignal.KEMKeyPair.generate();
  const [curveKey, kyberKey] = [curve.getPublicKey(), kyber.getPublicKey()];
  const curveSignature = identity.privateKey.sign(curveKey.serialize());
  const kyberSignature = identity.privateKey.sign(kyberKey.serialize());
  let session: libsignal.SessionRecord | null = null;
  let peer: libsignal.PublicKey | null = null;

  const done = () => Promise.resolve();
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- libsignal only calls the methods.
  const store: Store = {
    getSession: () => Promise.resolve(session),
    getExistingSessions: () => Promise.resolve(session ? [session] : []),
    saveSession: (_address, record) => {
      session = record;
      return done();
    },
    getIdentityKey: () => Promise.resolve(identity.privateKey),
    getIdentityKeyPair: () => Promise.resolve(identity),
    getLocalRegistrationId: () => Promise.resolve(1),
    getIdentity: () => Promise.resolve(peer),
    isTrustedIdentity: (_address, key) => Promise.resolve(peer?.equals(key) ?? true),
    saveIdentity: (_address, key) => {
      peer = key;
      return Promise.resolve(libsignal.IdentityChange.NewOrUnchanged);
    },
    getSignedPreKey: (id) =>
      Promise.resolve(libsignal.SignedPreKeyRecord.new(id, 0, curveKey, curve, curveSignature)),
    getKyberPreKey: (id) =>
      Promise.resolve(libsignal.KyberPreKeyRecord.new(id, 0, kyber, kyberSignature)),
    getPreKey: () => Promise.reject(new Error('there are no one-time prekeys')),
    savePreKey: done,
    removePreKey: done,
    saveSignedPreKey: done,
    saveKyberPreKey: done,
    markKyberPreKeyUsed: done,
  };
  // prettier-ignore
  const bundle = libsignal.PreKeyBundle.new(
    1, 1, null, null, 1, curveKey, curveSignature, identity.publicKey, 1, kyberKey, kyberSignature,
  );
  return { store, bundle };
}
