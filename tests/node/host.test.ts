// The addon as a guest: in workers, at exit, through require(), and beside the host's OpenSSL.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Device } from 'pqwrap';

import { confirmed, node, root, scratch, text } from './support.ts';

const roundTrip = `const { Device, seal } = require('pqwrap');
  const device = Device.create({ kem: 'x-wing' });
  const roundTrip = () => device.open(seal(device.card(), Buffer.from('hi'))).plaintext;`;

test('it loads through require()', () => {
  const script = `${roundTrip} process.stdout.write(roundTrip());`;
  // PQWRAP_OTHER_NODES names more Node programs to try, apart by colons.
  for (const program of [process.execPath, ...(process.env.PQWRAP_OTHER_NODES?.split(':') ?? [])]) {
    assert.equal(node(['--no-warnings', '-e', script], root, program), 'hi');
  }
});

test('it shows only its entry points, and takes neither OpenSSL nor C++ from its host', () => {
  const symbols = (which: string) =>
    execFileSync('nm', ['-Dj', which, join(root, 'node/dist/pqwrap.node')], { encoding: 'utf8' });
  assert.deepEqual(symbols('--defined-only').trim().split('\n').sort(), [
    'napi_register_module_v1',
    'node_api_module_get_api_version_v1',
  ]);
  const needed = symbols('--undefined-only');
  assert.match(needed, /^napi_/m);
  assert.doesNotMatch(needed, /^(EVP_|OSSL_|OPENSSL_|napi_create_external_\w*buffer)|CXX/m);
});

test('workers share a home', (t) => {
  const home = join(scratch(t), 'home');
  const { alice, bob } = confirmed(Device.create({ home }));
  const work = `const bob = require('pqwrap').Device.load({ home: ${JSON.stringify(home)} });
    const { parentPort } = require('node:worker_threads');
    for (let i = 0; i < 20; i++) parentPort.postMessage(bob.wrap('alice', Buffer.from('hi')));`;
  const script = `const { Worker } = require('node:worker_threads');
    for (let i = 0; i < 3; i++) {
      new Worker(${JSON.stringify(work)}, { eval: true })
        .on('message', (message) => console.log(Buffer.from(message).toString('hex')));
    }`;
  const lines = node(['-e', script]).trim().split('\n');
  assert.deepEqual(
    lines.map((line) => text(alice.open(Buffer.from(line, 'hex')))),
    Array<string>(60).fill('hi'),
  );
  bob.close();
});

test('a worker can be stopped in the middle of any call', () => {
  const work = `${roundTrip}
    const { parentPort, workerData } = require('node:worker_threads');
    if (workerData === 0) device.backupAsync('secret');
    parentPort.postMessage('busy');
    for (;;) {
      if (workerData % 2 === 0) roundTrip();
      else try { device.open('junk'); } catch {}
    }`;
  const script = `const { Worker } = require('node:worker_threads');
    (async () => {
      for (let round = 0; round < ${process.env.PQWRAP_STOPS ?? 10}; round++) {
        const worker = new Worker(${JSON.stringify(work)}, { eval: true, workerData: round % 10 });
        await require('node:events').once(worker, 'message');
        await worker.terminate();
      }
      console.log('done');
    })();`;
  assert.equal(node(['-e', script]), 'done\n');
});

test('the process can exit, and devices be collected, while a passphrase is stretched', (t) => {
  const script = `const { Device } = require('pqwrap');
    Device.create({ home: process.argv[1] }).setPassphraseAsync('secret');
    Device.create().backupAsync('secret');
    gc();
    setTimeout(() => { console.log('done'); process.exit(0); }, 10);`;
  assert.equal(node(['--expose-gc', '-e', script, join(scratch(t), 'home')]), 'done\n');
});

test('process.exit() closes a device, after the last JavaScript', (t) => {
  const home = join(scratch(t), 'home');
  const script = `const device = require('pqwrap').Device.create({ home: process.argv[1] });
    process.on('exit', () => device.setRekeyInterval(7));
    console.log(require('node:fs').readdirSync(process.argv[1]).join());
    process.exit(0);`;
  assert.match(node(['-e', script, home]), /-wal/);
  const logs = readdirSync(home).filter((name) => name.endsWith('-wal'));
  assert.ok(logs.every((name) => statSync(join(home, name)).size === 0));
  using device = Device.load({ home });
  assert.equal(device.settings().rekeyInterval, 7);
});
