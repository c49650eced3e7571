import assert from 'node:assert/strict';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';

import * as pqwrap from 'pqwrap';

import { bytes, confirmed, failure, introduced, text } from './support.ts';

const { Device, PqwrapError } = pqwrap;
const invalid = failure('invalid_argument');

function detach(array: Uint8Array): Uint8Array {
  structuredClone(array.buffer, { transfer: [array.buffer as ArrayBuffer] });
  return array;
}

function methodsOf(owner: object): [string, (...values: unknown[]) => unknown][] {
  return Object.getOwnPropertyNames(owner)
    .filter((name) => !['constructor', 'close', 'Device', 'PqwrapError'].includes(name))
    .map((name): [string, unknown] => [name, Reflect.get(owner, name)])
    .filter((entry): entry is [string, () => unknown] => typeof entry[1] === 'function');
}

test('an error has a code, a message and a hint', () => {
  assert.throws(
    () => Device.create().wrap('nobody', bytes('hi')),
    (error) => {
      assert.ok(error instanceof PqwrapError && error instanceof Error);
      assert.equal(error.code, 'unknown_contact');
      assert.match(error.stack ?? '', /^PqwrapError: \w/);
      return error.hint.length > 0;
    },
  );
});

test('every function answers any arguments with a result or a PqwrapError', async () => {
  // None of these can be a passphrase, which would take long to stretch.
  const junk = [undefined, null, -1, NaN, 2n ** 64n, Symbol(), {}, [], [null], [{}], buffer, true];
  const plausible = ['bob', new Uint8Array(1)];
  const { alice } = introduced();
  let refused = 0;
  for (const [name, method] of [Device, Device.prototype, pqwrap].flatMap(methodsOf)) {
    const values = /backup|passphrase|remove/i.test(name) ? junk : [...junk, ...plausible];
    for (const pair of values.flatMap((first) => values.map((second) => [first, second]))) {
      try {
        await method.call(alice, ...pair, pair[1]);
      } catch (error) {
        assert.ok(error instanceof PqwrapError, `${name}: ${String(error)}`);
        assert.notEqual(error.code, 'internal', `${name}: ${error.message}`);
        refused++;
      }
    }
  }
  assert.ok(refused > 1000);
});

test('a wrong `this`, or a Device made by hand, is refused', async () => {
  const forged: unknown = Reflect.construct(Device, [{}]);
  for (const self of [undefined, {}, Object.create(Device.create()) as unknown, forged]) {
    for (const [, method] of methodsOf(Device.prototype)) {
      await assert.rejects(async () => await method.call(self), invalid);
    }
  }
});

test('nothing is coerced', () => {
  const { alice } = introduced();
  const notBytes = ['hi', [1], new ArrayBuffer(1), new Uint16Array(1), new Proxy(bytes('hi'), {})];
  for (const value of notBytes) assert.throws(() => alice.wrap('bob', value as never), invalid);
  for (const value of [-1, 0.5, 2 ** 32, NaN, '1']) {
    assert.throws(() => alice.setRekeyInterval(value as never), invalid);
  }
  for (const value of [1, -1n, 2n ** 64n, undefined]) {
    assert.throws(() => alice.release(value as never), invalid);
  }
  assert.throws(() => Device.create({ kem: 'rsa' as never }), invalid);
  assert.throws(() => alice.wrap([], bytes('hi')), invalid);
});

test('a slip that would drop a protection is refused', () => {
  const { alice, bob } = confirmed();
  const message = alice.wrap('bob', bytes('hi'));
  for (const options of [{ verifed: true }, { verified: 'yes' }, { from: null }, 'alice']) {
    assert.throws(() => bob.open(message, options as never), invalid);
  }
  assert.throws(() => alice.wrap('bob', bytes('hi'), bytes('context') as never), invalid);
  assert.throws(() => Device.create({ password: 'secret' } as never), invalid);
  assert.throws(() => Device.create({ home: '' }), invalid);
  assert.throws(() => Device.create({ home: 'cut\0off' }), invalid);
  assert.equal(text(bob.open(message)), 'hi');
});

test('half a surrogate pair is no context or passphrase', () => {
  const { alice, bob } = introduced();
  const message = alice.seal('bob', bytes('hi'), { context: 'x\ufffd' });
  assert.throws(() => bob.open(message, { context: 'x\ud800' }), invalid);
  assert.throws(() => alice.backup('x\udc01'), invalid);
  assert.equal(text(bob.open(message, { context: 'x\ufffd' })), 'hi');
});

test('a detached buffer is refused, even if a getter detaches it during the call', async () => {
  const { alice } = introduced();
  assert.throws(() => alice.wrap('bob', detach(bytes('hi'))), invalid);
  await assert.rejects(alice.wrapStream('bob', [detach(bytes('hi'))], buffer), invalid);
  await assert.rejects(alice.wrapStream('bob', ['text'] as never, buffer), invalid);

  const plaintext = new Uint8Array(100_000);
  const second = {
    to: 'bob',
    get plaintext() {
      detach(plaintext);
      return bytes('hi');
    },
  };
  assert.throws(() => alice.wrapBatch([{ to: 'bob', plaintext }, second]), invalid);
});

test('a getter that closes the device during the call gets `closed`', () => {
  const { alice } = introduced();
  const to = Object.defineProperty<string[]>([], 0, { get: () => (alice.close(), 'bob') });
  assert.throws(() => alice.wrap(to, bytes('hi')), failure('closed'));
});

test('shared memory is accepted', () => {
  const { alice, bob } = introduced();
  const share = (from: Uint8Array) => {
    const shared = new Uint8Array(new SharedArrayBuffer(from.length + 3), 3);
    shared.set(from);
    return shared;
  };
  for (const plaintext of ['', 'hi']) {
    assert.equal(text(bob.open(share(alice.wrap('bob', share(bytes(plaintext)))))), plaintext);
  }
});

test('a card or a message in the wrong place, or cut, is named', () => {
  const { alice, bob } = introduced();
  const message = alice.seal('bob', bytes('hi'));
  assert.throws(() => bob.open(alice.card()), failure('wrong_kind'));
  assert.throws(() => bob.addContact('carol', message), failure('wrong_kind'));
  assert.throws(() => bob.open(message.subarray(0, 100)), failure('truncated'));
  assert.throws(() => Device.create().open(message), PqwrapError);
});
