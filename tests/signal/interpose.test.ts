// Every path through the real libsignal. The policy's cases are in the C++ tests beside this file.
import assert from 'node:assert/strict';
import { randomBytes, randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { describe, test } from 'node:test';

import { Device } from 'pqwrap';
import { interpose, release, texts } from 'pqwrap/signal';

import { decodePadded, text } from '../../testbed/content.ts';
import { type Bytes, loadLibsignal, loadZkGroup, versions } from '../../testbed/libsignal.ts';
import { padded, Peer, shown } from './peer.ts';

const SECRET = 'the secret words';
const secret = text(SECRET, { timestamp: 5n });
const leaks = (bytes: Bytes): boolean => Buffer.from(bytes).includes(SECRET);

for (const version of versions) {
  const stock = await loadLibsignal(version);
  const zkGroup = await loadZkGroup(version);

  const pair = async (options = {}): Promise<[Peer, Peer]> => {
    const [alice, bob] = [new Peer(stock, 'Alice', options), new Peer(stock, 'Bob', options)];
    await alice.meet(bob);
    return [alice, bob];
  };

  describe(`libsignal ${version}`, () => {
    for (const mode of ['session', 'seal'] as const) {
      test(`${mode} mode carries Content whole, and shows libsignal only a notice`, async () => {
        const [alice, bob] = await pair({ mode });
        assert.deepEqual(await alice.send(bob, secret), padded(secret));
        assert.equal(bob.last?.trust, mode === 'seal' ? 'anonymous' : 'pinned');
        assert.deepEqual(await bob.send(alice, secret), padded(secret));

        const beneath = await alice.beneath(bob, secret);
        assert.equal(leaks(beneath), false);
        assert.equal(shown(beneath), texts.notice);
        assert.equal(beneath.length % 80, 79);
      });

      test(`${mode} mode covers the all-in-one sealed-sender calls`, async () => {
        const [alice, bob] = await pair({ mode });
        const root = stock.PrivateKey.generate();
        const through = async (receiver: typeof stock): Promise<Bytes> => {
          const sealed = await alice.signal.sealedSenderEncryptMessage(
            padded(secret),
            bob.address,
            alice.certificate(root),
            alice.store,
            alice.store,
          );
          const { account, store } = bob;
          const stores = [store, store, store, store, store] as const;
          const local = [root.getPublicKey(), 1000, null, account, 2] as const;
          const result = await receiver.sealedSenderDecryptMessage(sealed, ...local, ...stores);
          assert.equal(result.senderUuid(), alice.account);
          return result.message();
        };
        assert.deepEqual(await through(bob.signal), padded(secret));
        assert.equal(shown(await through(stock)), texts.notice);
      });
    }

    test('a client without the layer reads the text, and the card is an unknown field', async () => {
      const [alice, bob] = [new Peer(stock, 'Alice'), new Peer(stock, 'Bob')];
      await alice.connect(bob);
      const received = await alice.beneath(bob, secret);
      assert.equal(shown(received), SECRET);
      assert.equal(decodePadded(received).$unknown.length, 1);
    });

    test('a prekey message is unwrapped too, after a reset of the Signal session', async () => {
      const [alice, bob] = await pair();
      alice.store.forget(bob.account);
      await alice.connect(bob);
      const message = await alice.encrypt(bob, secret);
      assert.equal(message.type(), stock.CiphertextMessageType.PreKey);
      assert.deepEqual(await bob.decrypt(alice, message), padded(secret));
    });

    test('events give sizes, times and trust, and no text', async () => {
      const [alice, bob] = await pair();
      const outer = await alice.beneath(bob, secret);
      assert.ok(alice.last && alice.last.milliseconds > 0);
      assert.deepEqual(alice.last, {
        direction: 'send',
        path: 'pairwise',
        address: bob.account,
        deviceId: 2,
        outcome: 'wrapped',
        kind: 'authored',
        trust: 'pinned',
        card: false,
        bytes: 79,
        bytesAdded: outer.length - 79,
        milliseconds: alice.last.milliseconds,
        code: undefined,
      });
    });

    test('an event handler that throws loses no message', async () => {
      const [alice, bob] = await pair({ onEvent: () => assert.fail('in the handler') });
      assert.equal(shown(await alice.send(bob, secret)), SECRET);
    });

    test('stock text from a pinned device arrives marked', async () => {
      const [alice, bob] = await pair();
      const received = await alice.inject(bob, padded(secret));
      assert.equal(shown(received), `${texts.unprotected}\n${SECRET}`);
      assert.equal(bob.last?.outcome, 'marked');
      assert.equal(bob.device.contact('alice').marked, 1);
    });

    test('a message opens again until it is released', async () => {
      const [alice, bob] = await pair();
      const frame = await alice.beneath(bob, secret);
      assert.equal(shown(await alice.inject(bob, frame)), SECRET);
      assert.equal(shown(await alice.inject(bob, frame)), SECRET);
      release(bob.signal);
      assert.equal(shown(await alice.inject(bob, frame)), texts.unreadable);
      assert.equal(bob.last?.code, 'already_opened');
    });

    test('without hold it opens once', async () => {
      const [alice, bob] = await pair({ hold: false });
      const frame = await alice.beneath(bob, secret);
      assert.equal(shown(await alice.inject(bob, frame)), SECRET);
      assert.equal(shown(await alice.inject(bob, frame)), texts.unreadable);
    });

    test('a refused send names its cause, and leaves libsignal alone', async () => {
      const [alice, bob] = [new Peer(stock, 'Alice'), new Peer(stock, 'Bob')];
      await alice.connect(bob);
      alice.device.setPolicy(bob.account, 'require');
      const before = (await alice.store.getSession(bob.address))?.serialize();
      await assert.rejects(alice.encrypt(bob, secret), { code: 'no_card' });
      assert.equal(alice.last?.outcome, 'refused');
      assert.deepEqual((await alice.store.getSession(bob.address))?.serialize(), before);
    });

    test('a service id in capitals is the same account', async () => {
      const [alice, bob] = [new Peer(stock, 'Alice'), new Peer(stock, 'Bob')];
      alice.device.setPolicy(bob.account, 'require');
      const loud = stock.ProtocolAddress.new(bob.account.toUpperCase(), 2);
      const { signal, address, store } = alice;
      await assert.rejects(signal.signalEncrypt(padded(secret), loud, address, store, store), {
        code: 'no_card',
      });
    });

    test("libsignal's own error comes through, and the copy is not counted", async () => {
      const [alice, bob] = await pair();
      alice.store.forget(bob.account);
      await assert.rejects(alice.encrypt(bob, secret), stock.LibSignalErrorBase);
      assert.equal(alice.device.contact('bob').copies.wrapped, 0);
      await alice.connect(bob);
      assert.equal(shown(await alice.send(bob, secret)), SECRET);
    });

    test('a closed device fails both ways', async () => {
      const [alice, bob] = await pair();
      const message = await bob.encrypt(alice, secret);
      alice.device.close();
      await assert.rejects(alice.encrypt(bob, secret), { code: 'closed' });
      await assert.rejects(alice.decrypt(bob, message), { code: 'closed' });
    });

    test('the largest message that the layer lets through fits the server', async () => {
      const [alice, bob] = await pair();
      alice.store.forget(bob.account);
      await alice.connect(bob);
      const certificate = alice.certificate(stock.PrivateKey.generate());
      const seal = (size: number): Promise<Bytes> =>
        alice.signal.sealedSenderEncryptMessage(
          padded(text('x'.repeat(size))),
          bob.address,
          certificate,
          alice.store,
          alice.store,
        );
      let size = 92 * 1024;
      await assert.rejects(seal(size), { code: 'too_large' });
      let sealed: Bytes | undefined;
      while (size > 0 && !sealed) sealed = await seal((size -= 80)).catch(() => undefined);
      assert.ok(sealed && sealed.length > 92 * 1024 && sealed.length <= 96 * 1024);
    });

    test('sender keys work under auto, and under require are refused or marked', async () => {
      const [alice, bob] = await pair();
      const masterKey = new Uint8Array(randomBytes(32));
      const group = zkGroup.GroupSecretParams.deriveFromMasterKey(
        new zkGroup.GroupMasterKey(masterKey),
      );
      const id = group.getPublicParams().getGroupIdentifier().serialize();
      const name = Buffer.from(id).toString('base64');
      const content = padded(text(SECRET, { groupV2: { masterKey } }));
      const distribution = randomUUID();
      const { address, store } = alice;
      const key = await stock.SenderKeyDistributionMessage.create(address, distribution, store);
      await stock.processSenderKeyDistributionMessage(address, key, bob.store);
      const encrypt = () => alice.signal.groupEncrypt(address, distribution, store, content);
      const decrypt = async () =>
        bob.signal.groupDecrypt(address, bob.store, (await encrypt()).serialize());

      assert.deepEqual(await decrypt(), content);
      const certificate = alice.certificate(stock.PrivateKey.generate());
      const sealable = async () =>
        stock.UnidentifiedSenderMessageContent.new(await encrypt(), certificate, 0, id);
      const recipients = [bob.address];
      const { sealedSenderMultiRecipientEncrypt: multicast } = alice.signal;
      await multicast(await sealable(), recipients, store, store);
      const stores = { identityStore: store, sessionStore: store };
      await multicast({ content: await sealable(), recipients, ...stores });
      assert.deepEqual(alice.device.contact(name).members, ['Bob']);
      assert.equal(alice.device.contact(name).copies.stock, 2);

      bob.device.setPolicy(name, 'require');
      assert.equal(shown(await decrypt()), `${texts.unprotected}\n${SECRET}`);
      alice.device.setPolicy(name, 'require');
      await assert.rejects(encrypt(), { code: 'policy_refused' });
    });
  });
}

describe('interpose', async () => {
  const stock = await loadLibsignal('0.100');
  const device = Device.create();
  const refuses = (changes: object, message: RegExp): void => {
    const code = 'unsupported_version';
    assert.throws(() => interpose({ ...stock, ...changes }, { device }), { code, message });
  };

  test('refuses an interface that it does not know, by name', () => {
    refuses({ signalEncrypt: undefined }, /signalEncrypt is missing/);
    const older = (a: 0, b: 0, c: 0, d: 0): unknown[] => [a, b, c, d];
    refuses({ signalDecrypt: older }, /signalDecrypt takes 4 parameters, not 5/);
    refuses({ signalEncryptBatch: older }, /signalEncryptBatch is new/);
  });

  test('goes by the functions that it finds, and leaves the rest alone', () => {
    const later = { ...stock, sealedSenderDecryptMessage: undefined, somethingNew: () => 1 };
    const signal = interpose(later, { device });
    assert.equal(signal.sealedSenderDecryptMessage, undefined);
    assert.equal(signal.somethingNew, later.somethingNew);
    assert.equal(signal.Net, stock.Net);
    assert.equal(later.signalEncrypt, stock.signalEncrypt);
    assert.notEqual(signal.signalEncrypt, stock.signalEncrypt);
  });

  test('refuses wrong options', () => {
    const wrong = [{ mode: 'sealed' }, { hold: 1 }, { onEvent: 1 }, { device: {} }, { modes: 1 }];
    for (const options of [...wrong.map((change) => ({ device, ...change })), undefined]) {
      assert.throws(() => interpose(stock, options as never), { code: 'invalid_argument' });
    }
    assert.throws(release.bind(undefined, stock), { code: 'invalid_argument' });
  });

  test('loads through require, as Signal Desktop needs', () => {
    const loaded = createRequire(import.meta.url)('pqwrap/signal') as { interpose: unknown };
    assert.equal(loaded.interpose, interpose);
  });
});
