// Someone else's program: it sends one wrapped message through libsignal, with an installed pqwrap.
/* eslint-disable @typescript-eslint/no-unsafe-class-instance-assignment -- libsignal asks only for the methods */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import * as stock from '@signalapp/libsignal-client';
import { Device } from 'pqwrap';
import { interpose } from 'pqwrap/signal';

const done = Promise.resolve();

/** Every store of libsignal's, for a client with one peer and one set of prekeys. */
function newClient() {
  const identity = stock.IdentityKeyPair.generate();
  const signed = stock.PrivateKey.generate();
  const kyber = stock.KEMKeyPair.generate();
  const signedProof = identity.privateKey.sign(signed.getPublicKey().serialize());
  const kyberProof = identity.privateKey.sign(kyber.getPublicKey().serialize());
  const signedRecord = stock.SignedPreKeyRecord.new(
    1,
    0,
    signed.getPublicKey(),
    signed,
    signedProof,
  );
  let session: stock.SessionRecord | null = null;
  return {
    address: stock.ProtocolAddress.new(randomUUID(), 1),
    // prettier-ignore
    bundle: stock.PreKeyBundle.new(
      1, 1, null, null, 1, signed.getPublicKey(), signedProof,
      identity.publicKey, 1, kyber.getPublicKey(), kyberProof,
    ),
    saveSession: (_: stock.ProtocolAddress, record: stock.SessionRecord) => {
      session = record;
      return done;
    },
    getSession: () => Promise.resolve(session),
    getExistingSessions: () => Promise.resolve([]),
    getIdentityKey: () => Promise.resolve(identity.privateKey),
    getIdentityKeyPair: () => Promise.resolve(identity),
    getLocalRegistrationId: () => Promise.resolve(1),
    saveIdentity: () => Promise.resolve(stock.IdentityChange.NewOrUnchanged),
    isTrustedIdentity: () => Promise.resolve(true),
    getIdentity: () => Promise.resolve(null),
    savePreKey: () => done,
    getPreKey: () => Promise.reject(new Error('there are no one-time prekeys')),
    removePreKey: () => done,
    saveSignedPreKey: () => done,
    getSignedPreKey: () => Promise.resolve(signedRecord),
    saveKyberPreKey: () => done,
    getKyberPreKey: () => Promise.resolve(stock.KyberPreKeyRecord.new(1, 0, kyber, kyberProof)),
    markKyberPreKeyUsed: () => done,
  };
}

function newUser(home: string) {
  const outcomes: string[] = [];
  const signal = interpose(stock, {
    device: Device.create({ home }),
    onEvent: ({ outcome }) => outcomes.push(outcome),
  });
  return { ...newClient(), signal, outcomes };
}

type User = ReturnType<typeof newUser>;

/** Sends Content { dataMessage { body } }, and gives the Content that arrives. */
async function send(from: User, to: User, text: string): Promise<Buffer> {
  const body = Buffer.from(text);
  const content = Uint8Array.of(0x0a, body.length + 2, 0x0a, body.length, ...body, 0x80);
  const sent = await from.signal.signalEncrypt(content, to.address, from.address, from, from);
  const route = [from.address, to.address, to, to] as const;
  const received = await (sent.type() === (stock.CiphertextMessageType.PreKey as number)
    ? to.signal.signalDecryptPreKey(
        stock.PreKeySignalMessage.deserialize(sent.serialize()),
        ...route,
        to,
        to,
        to,
      )
    : to.signal.signalDecrypt(stock.SignalMessage.deserialize(sent.serialize()), ...route));
  return Buffer.from(received);
}

const alice = newUser(`alice-${randomUUID()}`);
const bob = newUser(`bob-${randomUUID()}`);
await stock.processPreKeyBundle(bob.bundle, bob.address, alice.address, alice, alice);

await send(alice, bob, 'this carries my card');
await send(bob, alice, 'and this mine');
const received = await send(alice, bob, 'héllo 🌍');
assert.ok(received.includes('héllo 🌍'));
assert.equal(alice.outcomes.at(-1), 'wrapped');
assert.equal(bob.outcomes.at(-1), 'wrapped');
console.log(`Node ${process.versions.node}: wrapped and opened through libsignal`);
