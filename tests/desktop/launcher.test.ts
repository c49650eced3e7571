import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { makeCheckout, makePackagedApp, snapshot, write } from './apps.ts';
import { Person, assertFails } from './person.ts';

test('the launcher starts Signal with the layer, and never without', async () => {
  const [app, person] = [await makePackagedApp(), new Person()];
  person.do('install', app, '--no-passphrase');
  assert.equal(person.spawn(person.launcher, 'a b', '--c').stdout, '<a b><--c>');
  const [entry = ''] = fs.readdirSync(person.menu);
  assert.equal(person.click(join(person.menu, entry)), '<sgnl:link>');

  fs.renameSync(person.home, `${person.home}.away`);
  assertFails(person.spawn(person.launcher), 3, /the home .* is gone/);
  fs.renameSync(`${person.home}.away`, person.home);

  const asar = join(app, 'resources/app.asar');
  fs.copyFileSync(`${asar}.pqwrap-original`, asar);
  write(join(person.folder, 'zenity'), '#!/bin/sh\necho "$@" >dialog\n', 0o755);
  Object.assign(person.env, { PATH: person.folder, DISPLAY: 'none' });
  const refused = person.spawn(person.launcher);
  assertFails(refused, 4, /left no layer/);
  assert.equal(refused.stdout, '');
  assert.match(
    fs.readFileSync(join(person.folder, 'dialog'), 'utf8'),
    /Signal was not started.*left no layer.*\n.*run pqwrap-signal install/,
  );
});

test("Signal's own menu and autostart entries go through the launcher until uninstall", async () => {
  const [app, person] = [await makePackagedApp(), new Person()];
  const bin = join(person.folder, 'bin');
  fs.mkdirSync(bin);
  fs.symlinkSync(join(app, 'signal-desktop'), join(bin, 'signal-desktop'));
  person.env.PATH = bin;
  const entry = (command: string) => `[Desktop Entry]\nName=Signal\nExec=${command}\n`;
  write(join(person.systemData, 'applications/signal-desktop.desktop'), entry('signal-desktop %U'));
  write(join(person.systemData, 'applications/other.desktop'), entry('other %U'));
  const autostart = join(person.folder, '.config/autostart');
  write(join(autostart, 'mine.desktop'), entry('"signal-desktop" --start-in-tray'));
  const before = snapshot(autostart);

  for (let time = 0; time < 2; time++) person.do('install', app, '--no-passphrase');
  fs.unlinkSync(join(bin, 'signal-desktop'));
  assert.deepEqual(fs.readdirSync(person.menu), ['signal-desktop.desktop']);
  assert.equal(person.click(join(person.menu, 'signal-desktop.desktop')), '<sgnl:link>');
  assert.equal(person.click(join(autostart, 'mine.desktop')), '<--start-in-tray>');

  person.do('uninstall', app);
  assert.deepEqual(fs.readdirSync(person.menu), []);
  assert.deepEqual(snapshot(autostart), before);
});

test('a second app gets a launcher and settings of its own', () => {
  const [first, second, person] = [makeCheckout(), makeCheckout(), new Person()];
  person.do('install', first, '--no-passphrase');
  person.do('install', second, '--no-passphrase', '--home', 'second');
  assert.equal(person.spawn(person.report(second).launcher ?? '').stdout, `<${second}>`);
  person.do('uninstall', second);
  assert.equal(person.report(first).home, person.home);
  assert.equal(person.spawn(person.launcher).stdout, `<${first}>`);
});
