import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';

import { Device, sealStream, type Destination } from 'pqwrap';

import { bytes, confirmed, failure, root, scratch } from './support.ts';

const file = randomBytes(600_000);

async function collect(run: (destination: Destination) => Promise<unknown>): Promise<Buffer> {
  let whole = Buffer.alloc(0);
  await run(async (chunks) => (whole = await buffer(chunks)));
  return whole;
}

test('a file is wrapped and opened through Node streams, once', async (t) => {
  const { alice, bob } = confirmed();
  const [message, output] = [join(scratch(t), 'message'), join(scratch(t), 'output')];
  await alice.wrapStream('bob', Readable.from([file]), fs.createWriteStream(message), {
    context: 'here',
  });
  const open = () =>
    bob.openStream(fs.createReadStream(message), fs.createWriteStream(output, { flush: true }), {
      context: 'here',
      from: 'alice',
    });
  assert.deepEqual(await open(), { sender: 'alice', trust: 'pinned', device: alice.identity() });
  assert.deepEqual(fs.readFileSync(output), file);
  await assert.rejects(open(), failure('already_opened'));
});

test('streams and whole messages are interchangeable', async () => {
  const { alice, bob } = confirmed();
  const context = 'here';
  for (const plaintext of [Buffer.alloc(0), file.subarray(0, 5), file]) {
    for (const message of [
      await collect((to) => alice.sealStream(['bob'], [plaintext], to, { context })),
      await collect((to) => sealStream(bob.card(), [plaintext], to, { context })),
    ]) {
      assert.deepEqual(Buffer.from(bob.open(message, { context }).plaintext), plaintext);
    }
    const wrapped = alice.wrap('bob', plaintext);
    assert.deepEqual(await collect((to) => bob.openStream([wrapped], to)), plaintext);
  }
});

test('web streams work, and a huge chunk is cut up', async () => {
  const { alice, bob } = confirmed();
  const pieces: Uint8Array[] = [];
  await bob.openStream(
    new Blob([alice.wrap('bob', file)]).stream(),
    new WritableStream({ write: (piece) => void pieces.push(piece) }),
  );
  assert.deepEqual(Buffer.concat(pieces), file);
  assert.ok(pieces.every((piece) => piece.length < file.length / 2));
});

const full = new Error('the disk is full');
const failing: Record<string, () => Destination> = {
  'a write': () => new Writable({ write: (_chunk, _encoding, done) => done(full) }),
  'the end': () =>
    new Writable({ write: (_chunk, _encoding, done) => done(), final: (done) => done(full) }),
  'the close': () =>
    new Writable({
      write: (_chunk, _encoding, done) => done(),
      destroy: (_error, done) => setImmediate(done, full),
    }),
  'a function that has read everything': () => async (chunks) => {
    await buffer(chunks);
    throw full;
  },
};
for (const [what, destination] of Object.entries(failing)) {
  test(`the message stays openable if ${what} fails`, async () => {
    const { alice, bob } = confirmed();
    for (const plaintext of [file.subarray(0, 5), file]) {
      const message = alice.wrap('bob', plaintext);
      await assert.rejects(bob.openStream([message], destination()), full);
      assert.deepEqual(Buffer.from(bob.open(message).plaintext), plaintext);
    }
  });
}

test('the message stays openable if standard output fails', (t) => {
  const home = join(scratch(t), 'home');
  const { alice, bob } = confirmed(Device.create({ home }));
  const input = alice.wrap('bob', bytes('hi'));
  const script = `const bob = require('pqwrap').Device.load({ home: process.argv[1] });
    bob.openStream(process.stdin, process.stdout).catch((error) => console.error(error.code));`;
  const stdout = fs.openSync('/dev/full', 'w');
  t.after(() => fs.closeSync(stdout));
  const run = (to: number | 'pipe') =>
    spawnSync(process.execPath, ['-e', script, home], { cwd: root, input, stdio: ['pipe', to] });
  assert.match(String(run(stdout).stderr), /ENOSPC/);
  assert.equal(String(run('pipe').stdout), 'hi');
  assert.throws(() => bob.open(input), failure('already_opened'));
  bob.close();
});

test('a destination that stops early, or an abort, spends nothing', async () => {
  const { alice, bob } = confirmed();
  const message = alice.wrap('bob', file);
  const first = (chunks: AsyncIterable<Uint8Array>) => chunks[Symbol.asyncIterator]().next();
  await assert.rejects(bob.openStream([message], first), failure('invalid_argument'));

  const controller = new AbortController();
  const stuck = new Writable({ write: () => controller.abort() });
  await assert.rejects(bob.openStream([message], stuck, { signal: controller.signal }), {
    name: 'AbortError',
  });
  assert.deepEqual(Buffer.from(bob.open(message).plaintext), file);
});

test('a damaged stream fails even if the destination swallows the error', async () => {
  const { alice, bob } = confirmed();
  const message = Buffer.from(alice.wrap('bob', file));
  message.writeUInt8(message.readUInt8(400_000) ^ 1, 400_000);
  await assert.rejects(
    bob.openStream([message], (chunks) => buffer(chunks).catch(() => undefined)),
    failure('authentication_failed'),
  );
});

test('an untrusted sender’s plaintext never reaches the destination', async () => {
  const { alice, bob } = confirmed();
  let written = 0;
  const counter = new Writable({ write: () => written++ });
  await assert.rejects(
    bob.openStream([alice.wrap('bob', file)], counter, { verified: true }),
    failure('untrusted_sender'),
  );
  assert.equal(written, 0);
});

test('a stream that cannot start destroys both its ends', async (t) => {
  const source = fs.createReadStream(import.meta.filename);
  const destination = fs.createWriteStream(join(scratch(t), 'message'));
  await assert.rejects(
    Device.create().wrapStream('nobody', source, destination),
    failure('unknown_contact'),
  );
  assert.deepEqual([source.destroyed, destination.destroyed], [true, true]);
});

test('closing the device fails a stream that is opening, and spends nothing', async (t) => {
  const home = join(scratch(t), 'home');
  const { alice, bob } = confirmed(Device.create({ home }));
  const message = alice.wrap('bob', file);
  const pending = bob.openStream([message], buffer);
  bob.close();
  await assert.rejects(pending, failure('closed'));
  using again = Device.load({ home });
  assert.deepEqual(Buffer.from(again.open(message).plaintext), file);
});
