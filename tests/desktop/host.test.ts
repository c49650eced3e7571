import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { PROJECT, makeCheckout, write } from './apps.ts';
import { Person, assertFails } from './person.ts';

const [checkout, person] = [makeCheckout(), new Person()];
const secret = write(join(person.folder, 'secret'), 'correct horse\n');
person.do('install', checkout, '--passphrase-command', 'echo asked >&2; cat "$HOME/secret"');

test('subpaths and the other exports stay as they were', () => {
  const script = `
    const load = require('node:module').createRequire(main);
    const { Aci, hkdf } = require(main);
    console.log(Aci === load('@signalapp/libsignal-client/dist/Address.js').Aci, typeof hkdf,
      typeof load('@signalapp/libsignal-client/zkgroup').GroupMasterKey);`;
  assert.equal(person.host(checkout, script).stdout, 'true function function\n');
});

test('only the process that handles messages asks for the passphrase', () => {
  assert.equal(person.host(checkout, "process.type = 'renderer'; require(main)").stderr, 'asked\n');
  assert.equal(person.host(checkout, "process.type = 'browser'; require(main)").stderr, '');
  assert.equal(person.host(checkout, 'new worker_threads.Worker(main)').stderr, '');
});

test('settings that someone else could have written are not obeyed', (t) => {
  const folder = join(person.folder, '.config/pqwrap-signal');
  const settings = join(folder, fs.readdirSync(folder)[0] ?? '');
  assert.equal(fs.statSync(settings).mode & 0o777, 0o600);
  fs.chmodSync(settings, 0o666);
  t.after(() => fs.chmodSync(settings, 0o600));
  const outcome = person.host(checkout);
  assertFails(outcome, 1, /others can change it/);
  assert.doesNotMatch(outcome.stderr, /asked/);
});

test('a home that fails while Signal runs ends it before it can acknowledge', () => {
  const command = process.env.PQWRAP_BIN ?? join(PROJECT, 'build/bin/pqwrap');
  const change = ['passphrase', '--passphrase-file', secret, '--new-passphrase-file', secret];
  const script = `const signal = require(main);
    class Keys extends signal.SenderKeyStore {
      async saveSenderKey(sender, id, record) { this.record = record; }
      async getSenderKey() { return this.record ?? null; }
    }
    (async () => {
      const [ours, theirs, id] = [new Keys(), new Keys(), crypto.randomUUID()];
      const sender = signal.ProtocolAddress.new(crypto.randomUUID(), 1);
      const key = await signal.SenderKeyDistributionMessage.create(sender, id, theirs);
      await signal.processSenderKeyDistributionMessage(sender, key, ours);
      const message = await signal.groupEncrypt(sender, id, theirs, Uint8Array.of(0x80));
      child_process.execFileSync(${JSON.stringify(command)}, ${JSON.stringify(change)});
      for (const bytes of [new Uint8Array(8), message.serialize()]) {
        await signal.groupDecrypt(sender, ours, bytes).catch(() => console.log('acknowledged'));
      }
    })()`;
  const outcome = person.host(checkout, script);
  assertFails(outcome, 3, /the pqwrap layer has stopped/);
  assert.equal(outcome.stdout, 'acknowledged\n', "only libsignal's own refusal reaches the host");
});

test('a layer that cannot unlock says so in a dialog, and libsignal does not load', () => {
  fs.writeFileSync(secret, 'wrong horse\n');
  const outcome = person.host(checkout, "alert = console.log; require(main); console.log('up')");
  assertFails(outcome, 1, /the pqwrap layer cannot start: .*passphrase/);
  assert.match(outcome.stdout, /^pqwrap-signal: error: the pqwrap layer cannot start/);
  assert.doesNotMatch(outcome.stdout + outcome.stderr, /horse|^up$/m);
});

test('a process that unlocks late and fails ends before it can acknowledge', () => {
  fs.rmSync(secret);
  const script = `process.type = 'browser';
    (async () => require(main).signalDecrypt())().catch(() => console.log('acknowledged'))`;
  const outcome = person.host(checkout, script);
  assertFails(outcome, 3, /cannot start: the passphrase command failed/);
  assert.equal(outcome.stdout, '');
});
