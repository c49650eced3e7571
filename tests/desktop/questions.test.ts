// `install` on a terminal, with a stand-in for the keyring's program.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Device } from 'pqwrap';

import { makeCheckout, snapshot, write } from './apps.ts';
import { Person } from './person.ts';

const SECRET_TOOL = `#!/bin/sh
echo "$@" >>"$HOME/calls"
[ -e "$HOME/locked" ] && exit 1
if [ "$1" = store ]; then cat >"$HOME/keyring"; else cat "$HOME/keyring"; fi`;
const PASSPHRASE = ' correct hörse $HOME ';

const checkout = makeCheckout();

function withKeyring(): Person {
  const person = new Person();
  write(join(person.folder, 'tools/secret-tool'), SECRET_TOOL, 0o755);
  person.env.PATH = `${person.folder}/tools:/usr/bin:/bin`;
  return person;
}

const read = (person: Person, name: string) => fs.readFileSync(join(person.folder, name), 'utf8');

test('a bare install asks for a name and a passphrase, and keeps that in the keyring', async (t) => {
  const person = withKeyring();
  const terminal = person.terminal(t, 'install', checkout);
  await terminal.answer('Your name', `${'x'.repeat(300)}\r`);
  await terminal.answer('That will not do', ' Zoë \r');
  await terminal.answer('Choose a passphrase', 'one\r');
  await terminal.answer('The same again', 'another\r');
  await terminal.answer('Choose a passphrase', `${PASSPHRASE}\r`);
  await terminal.answer('The same again', `${PASSPHRASE}\r`);
  await terminal.answer('keyring? [Y/n]', 'maybe\r');
  await terminal.answer('keyring? [Y/n]', '\r');
  const screen = await terminal.end();
  assert.doesNotMatch(screen + read(person, 'calls'), /hörse|another/);
  assert.equal(read(person, 'keyring'), PASSPHRASE);
  assert.ok(person.startsLayer(checkout));
  using device = Device.load({ home: person.home, passphrase: PASSPHRASE });
  assert.equal(device.identity().name, 'Zoë');

  assert.doesNotMatch(await person.terminal(t, 'install', checkout).end(), /\?/);
});

test('a passphrase that has changed is asked for again', async (t) => {
  const person = withKeyring();
  Device.create({ home: person.home, passphrase: 'old' }).close();
  const file = write(join(person.folder, 'secret'), 'old\n');
  person.do('install', checkout, '--passphrase-file', file);
  write(file, 'stale\n');
  const terminal = person.terminal(t, 'install', checkout);
  await terminal.answer('The passphrase of', 'wrong\r');
  await terminal.answer('The passphrase of', 'old\r');
  await terminal.answer('keyring?', 'Y\r');
  assert.match(await terminal.end(), /does not have that passphrase[^]*passphrase +command/);
  assert.ok(person.startsLayer(checkout));
});

test('without a keyring, a file is used only with consent', async (t) => {
  const person = withKeyring();
  write(join(person.folder, 'locked'), '');
  const stock = snapshot(checkout);
  for (const consent of ['', 'yes']) {
    const terminal = person.terminal(t, 'install', checkout, '--name', 'Alice');
    await terminal.answer('Choose a passphrase', 'secret\r');
    await terminal.answer('The same again', 'secret\r');
    await terminal.answer('keyring?', '\r');
    await terminal.answer('[y/N]', `${consent}\r`);
    assert.match(await terminal.end(consent === '' ? 2 : 0), /The keyring did not take it/);
    if (consent === '')
      assert.deepEqual([fs.existsSync(person.home), snapshot(checkout)], [false, stock]);
  }
  const [file = ''] = fs.globSync('.config/pqwrap-signal/passphrase-*', { cwd: person.folder });
  assert.equal(fs.statSync(join(person.folder, file)).mode & 0o777, 0o600);
  assert.ok(person.startsLayer(checkout));
});

test('no passphrase takes a yes, and Ctrl-D ends the questions with nothing made', async (t) => {
  const person = new Person();
  const left = person.terminal(t, 'install', checkout, '--name', 'Alice');
  await left.answer('Choose a passphrase', '\r');
  await left.answer('Go on? [y/N]', '\r');
  await left.answer('Choose a passphrase', '\x04');
  assert.match(await left.end(2), /a question got no answer/);
  assert.deepEqual(snapshot(person.folder), {});

  const terminal = person.terminal(t, 'install', checkout, '--name', 'Alice');
  await terminal.answer('Choose a passphrase', '\r');
  await terminal.answer('Go on? [y/N]', 'y\r');
  assert.match(await terminal.end(), /passphrase +none/);
});
