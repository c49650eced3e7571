import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { Device } from 'pqwrap';

import { LIBSIGNAL, makeCheckout, makePackagedApp, newFolder, pack } from './apps.ts';
import { snapshot, write, writeElectron } from './apps.ts';
import { CLI, Person, assertFails } from './person.ts';

function assertRefused(app: string, cause: RegExp): void {
  const person = new Person();
  const before = snapshot(dirname(app));
  assertFails(person.run('install', app, '--no-passphrase'), 1, cause);
  assert.deepEqual(snapshot(dirname(app)), before);
  assert.deepEqual(snapshot(person.folder), {});
}

function moved(app: string, within: string): string {
  const target = join(dirname(app), within);
  fs.mkdirSync(dirname(target), { recursive: true });
  fs.renameSync(app, target);
  return target;
}

function edit(path: string, from: string, to: string): void {
  const text = fs.readFileSync(path, 'utf8');
  assert.ok(text.includes(from));
  fs.writeFileSync(path, text.replace(from, to));
}

test('a Flatpak is refused by name', async () => {
  const within = 'flatpak/app/org.signal.Signal/current/active/files/Signal';
  assertRefused(moved(await makePackagedApp(), within), /is a Flatpak/);
});

test('a Snap is refused by name', async () => {
  const app = moved(await makePackagedApp(), '712/opt/Signal');
  write(join(app, '../../meta/snap.yaml'), 'name: signal-desktop\n');
  assertRefused(app, /is a Snap/);
});

test('an AppImage is refused by name: the file, and its mounted content', async () => {
  assertRefused(write(join(newFolder(), 'signal'), '\x7fELF\x02\x01\x01\0AI\x02'), /an AppImage/);
  const app = await makePackagedApp();
  write(join(app, 'AppRun'), '');
  assertRefused(app, /is an AppImage/);
});

test('enforced asar integrity is refused by name', async () => {
  const app = await makePackagedApp();
  writeElectron(join(app, 'signal-desktop'), '\x01\x09010011011');
  assertRefused(app, /enforces asar integrity/);
  fs.renameSync(join(app, 'signal-desktop'), join(app, 'signal-desktop.bin'));
  write(join(app, 'signal-desktop'), '#!/bin/sh\n');
  assertRefused(app, /signal-desktop.bin enforces asar integrity/);
  writeElectron(join(app, 'signal-desktop.bin'), '\x02\x09000000000');
  assertRefused(app, /fuses of an unknown version/);
  for (const mark of ['Contents/Info.plist', 'Signal.exe']) {
    const foreign = join(newFolder(), 'Signal');
    write(join(foreign, mark), '');
    assertRefused(foreign, /enforces asar integrity/);
  }
});

test('unknown layouts are refused with the reason', async () => {
  const folder = join(newFolder(), 'other');
  fs.mkdirSync(folder);
  assertRefused(folder, /unknown layout .* neither/);
  write(join(folder, 'package.json'), '{"name":"another-messenger"}');
  assertRefused(folder, /unknown layout .* not Signal Desktop's/);
  write(join(folder, 'resources/app.asar'), 'junk');
  assertRefused(folder, /unknown layout .* not an asar/);
  const app = await makePackagedApp();
  fs.rmSync(join(app, 'resources/app.asar.unpacked'), { recursive: true });
  assertRefused(app, /unknown layout .* addon unpacked/);
  fs.rmSync(join(app, 'signal-desktop'));
  assertRefused(app, /unknown layout .* there is no/);
});

test('a libsignal that is shared with other projects, or absent, is refused', () => {
  const checkout = makeCheckout();
  const [link, outside] = [join(checkout, LIBSIGNAL), join(checkout, '../linked')];
  fs.renameSync(fs.realpathSync(link), outside);
  fs.unlinkSync(link);
  assertRefused(checkout, /has no libsignal in node_modules/);
  fs.symlinkSync(outside, link);
  assertRefused(checkout, /a copy that others may share/);
});

test('a libsignal that is old, or has an unknown interface, is refused by name', () => {
  const checkout = makeCheckout();
  const signature = 'function signalDecrypt(message, address,';
  edit(join(checkout, LIBSIGNAL, 'dist/index.js'), `${signature} localAddress,`, signature);
  assertRefused(checkout, /libsignal 0\.100\.0 .* cannot take the layer: .*signalDecrypt/);
  write(join(checkout, LIBSIGNAL, 'package.json'), '{"version":"0.66.1\\u001b[2J"}');
  assertRefused(checkout, /libsignal 0\.66\.1\\u\{1b\}\[2J .* is too old/);
});

test('the trial of libsignal runs nothing that others left in the temporary folder', async () => {
  const person = new Person();
  const shared = (person.env.TMPDIR = newFolder());
  const planted = "console.error('planted code ran');";
  const claim = JSON.stringify({ name: '@signalapp/libsignal-client', exports: './dist/index.js' });
  for (const folder of [shared, person.folder]) {
    write(join(folder, 'package.json'), claim);
    write(join(folder, 'dist/index.js'), planted);
  }
  const whole = person.run('install', await makePackagedApp(), '--no-passphrase');
  assert.doesNotMatch(whole.stderr, /planted/);
  assert.equal(whole.status, 0, whole.stderr);

  const checkout = makeCheckout();
  const entry = join(checkout, LIBSIGNAL, 'dist/index.js');
  fs.appendFileSync(entry, "\nimport 'not-in-the-app';\n");
  write(join(shared, 'node_modules/not-in-the-app/index.js'), planted);
  const lacking = person.run('install', await pack(checkout), '--no-passphrase');
  assert.doesNotMatch(lacking.stderr, /planted/);
  assertFails(lacking, 1, /cannot take the layer: .*not-in-the-app/);
});

test('a home folder that cannot hold the trial is not blamed on libsignal', async () => {
  const person = new Person();
  person.env.HOME = join(person.folder, 'gone');
  const outcome = person.run('install', await makePackagedApp(), '--no-passphrase');
  assertFails(outcome, 3, /error: ENOENT.*gone/);
});

test('nothing is installed unless the home unlocks', () => {
  const [checkout, person] = [makeCheckout(), new Person()];
  const stock = snapshot(checkout);
  const install = (...args: string[]) => person.run('install', checkout, ...args);
  assertFails(install(), 2, /needs a passphrase/);
  assertFails(install('--passphrase-command', 'true'), 2, /passphrase is empty/);
  assertFails(install('--passphrase-file', 'nowhere'), 3, /cannot read the passphrase file/);
  assertFails(install('--no-passphrase', '--timings', 'no/where'), 3, /no\/where/);
  const failed = install('--passphrase-command', 'echo hunter2; exit 7');
  assertFails(failed, 3, /failed with status 7/);
  assert.doesNotMatch(failed.stderr, /hunter2/);
  assert.deepEqual(snapshot(person.folder), {});

  Device.create({ home: person.home, passphrase: 'right' }).close();
  assertFails(install('--no-passphrase'), 3, /has a passphrase/);
  assertFails(install('--passphrase-command', 'echo wrong'), 3, /passphrase/);
  assert.deepEqual(snapshot(checkout), stock);
  assert.equal(install('--passphrase-command', "printf '\uFEFFright\\r\\nnotes'").status, 0);
});

test('misuse has status 2', () => {
  const person = new Person();
  for (const [args, cause] of [
    [[], /must be install, status or uninstall/],
    [['install', 'a', 'b'], /takes one app/],
    [['install', 'a', '--passphrase', 'x'], /unknown option '--passphrase'/],
    [['install', 'a', '--mode', 'fast'], /session or seal/],
    [['install', 'a', '--home', ''], /--home is empty/],
    [['install', 'a', '--no-passphrase', '--passphrase-file', 'x'], /exclude each other/],
    [['status', 'a', '--mode', 'seal'], /status does not take --mode/],
  ] as const) {
    assertFails(person.run(...args), 2, cause);
  }
  assert.match(person.do('--help'), /^usage: pqwrap-signal install/m);
  assert.match(person.do('--version'), /^pqwrap-signal \d+\.\d+\.\d+\n$/);
});

test('a reader that leaves early changes nothing, and a full disk is an error', () => {
  const [checkout, person] = [makeCheckout(), new Person()];
  // The pipe has lost its reader before the command starts.
  const unread = `mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; rm pipe; exec "$@"`;
  const run = (redirect: string, ...args: string[]) =>
    person.spawn(
      'sh',
      '-c',
      `${unread} ${redirect}`,
      'sh',
      process.execPath,
      CLI,
      ...args,
      ...person.options,
    );
  const help = run('>&4', '--help');
  assert.deepEqual([help.status, help.stderr], [0, '']);
  assert.match(run('>&4', 'status', checkout).stderr, /^.*not installed.*\n.*hint.*\n$/);
  assert.equal(run('>&4 2>&4', 'status', checkout).status, 4);
  assert.equal(run('>&4 2>&4', 'install', checkout, '--no-passphrase').status, 0);
  assert.ok(person.startsLayer(checkout));
  assertFails(run('>/dev/full', 'status', checkout), 3, /^.*cannot write the output \(ENOSPC\)\n$/);
});
