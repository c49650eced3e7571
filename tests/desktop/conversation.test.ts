// Two packed apps talk through the local server, each on the libsignal that require() finds in it.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';

import { texts } from 'pqwrap/signal';

import type { Timing } from '../../node/src/desktop/host/timings.ts';
import { dataMessageOf, text } from '../../testbed/content.ts';
import type { Desktop, RunOptions } from '../../testbed/desktop.ts';
import type { Phone } from '../../testbed/server/phone.ts';
import { Testbed } from '../../testbed/testbed.ts';
import { PROJECT, mainOf, makePackagedApp, snapshot, write } from './apps.ts';
import { Person } from './person.ts';

const PQWRAP = process.env.PQWRAP_BIN ?? join(PROJECT, 'build/bin/pqwrap');
const PASSPHRASE = 'correct horse';

async function startTestbed(t: TestContext): Promise<Testbed> {
  const testbed = await Testbed.start();
  t.after(() => testbed.close());
  return testbed;
}

async function addUser(testbed: Testbed, name: string, ...flags: string[]) {
  const [app, person] = [await makePackagedApp(), new Person()];
  const stock = snapshot(app);
  const secret = write(join(person.folder, 'secret'), `${PASSPHRASE}\n`, 0o600);
  person.do('install', app, '--name', name, '--passphrase-file', secret, ...flags);
  const layer = { module: import.meta.resolve('./app-layer.ts'), options: mainOf(app) };
  const run: RunOptions = { layer, ownProcess: true };
  return { app, person, stock, secret, run, desktop: await testbed.addUser(name, run) };
}

function bodies({ inbox }: Desktop | Phone): string[] {
  return inbox.flatMap(({ content }) => dataMessageOf(content)?.body ?? []);
}

async function talk(testbed: Testbed, alice: Desktop, bob: Desktop): Promise<void> {
  for (const [from, to, body] of [
    [alice, bob, '/pqwrap'],
    [alice, bob, 'the first secret'],
    [bob, alice, 'the second secret'],
  ] as const) {
    await from.send(to, text(body));
    await testbed.settle();
  }
  assert.deepEqual(bodies(bob), ['/pqwrap', 'the first secret']);
  assert.deepEqual(bodies(alice), ['the second secret']);
}

test('installed apps converse, lose nothing while locked, and are restored', async (t) => {
  const testbed = await startTestbed(t);
  const [alice, bob] = [await addUser(testbed, 'Alice'), await addUser(testbed, 'Bob')];
  await talk(testbed, alice.desktop, bob.desktop);

  // The steps of docs/signal-desktop.md, taken while the app runs.
  const pqwrap = (...args: string[]) => {
    const outcome = alice.person.spawn(PQWRAP, '--passphrase-file', alice.secret, ...args);
    assert.equal(outcome.status, 0, outcome.stderr);
    return outcome.stdout;
  };
  pqwrap('verify', 'Bob', '--yes');
  pqwrap('policy', 'Bob', 'require');

  fs.renameSync(bob.secret, `${bob.secret}.away`);
  await bob.desktop.stop();
  await alice.desktop.send(bob.desktop, text('while you were out'));
  await assert.rejects(bob.desktop.start(bob.run), /the pqwrap layer cannot start/);
  await bob.desktop.end();
  fs.renameSync(`${bob.secret}.away`, bob.secret);
  await bob.desktop.start(bob.run);
  await testbed.settle();
  assert.deepEqual(bodies(bob.desktop).slice(2), ['while you were out']);
  // Under auto the phone got a stock copy of everything, and under require only the notice.
  const onPhone = bodies(bob.desktop.account.phone);
  assert.deepEqual(onPhone, ['/pqwrap', 'the first secret', 'the second secret', texts.withheld]);
  assert.match(pqwrap('status', 'Bob'), /verified/);

  for (const { app, person, stock, desktop } of [alice, bob]) {
    await desktop.stop();
    person.do('uninstall', app);
    assert.deepEqual(snapshot(app), stock);
  }
});

test('the mode seal logs sizes and times, and nothing else', async (t) => {
  const testbed = await startTestbed(t);
  const flags = ['--mode', 'seal', '--timings', 'times.jsonl'];
  const alice = await addUser(testbed, 'Alice', ...flags);
  const bob = await addUser(testbed, 'Bob', ...flags);
  await talk(testbed, alice.desktop, bob.desktop);

  const path = join(alice.person.folder, 'times.jsonl');
  assert.equal(fs.statSync(path).mode & 0o777, 0o600);
  const lines = fs.readFileSync(path, 'utf8').trimEnd().split('\n');
  const shape =
    /^\{"format":1,"at":\d+,"op":"(send|receive)","mode":"seal","wrapped":(true|false),"contentBytes":\d+,"wireBytes":\d+,"layerMs":[\d.]+\}$/;
  for (const line of lines) assert.match(line, shape);
  const wrapped = lines.map((line) => JSON.parse(line) as Timing).filter((line) => line.wrapped);
  assert.deepEqual(new Set(wrapped.map(({ op }) => op)), new Set(['send', 'receive']));
  for (const line of wrapped) assert.ok(line.wireBytes - line.contentBytes > 1000);
});
