// Every way of starting Signal that a desktop has is guarded by the launcher, or named.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { release1 } from '../support/release-1.0.ts';
import { makePackagedApp, newPlainFolder, snapshot, write } from './apps.ts';
import { Person } from './person.ts';

const entry = (command: string, more = '') =>
  `[Desktop Entry]\nType=Application\nName=Signal\nExec=${command}\n${more}`;

/** An app that is on the PATH as signal-desktop, as its package leaves it. */
async function setUp() {
  const [app, person, bin] = [await makePackagedApp(), new Person(), newPlainFolder()];
  fs.symlinkSync(join(app, 'signal-desktop'), join(bin, 'signal-desktop'));
  person.env.PATH = `${bin}:/usr/bin:/bin`;
  return { app, person, bin };
}

test('GIO still finds the handlers for sgnl: and signalcaptcha: links', async () => {
  const { app, person } = await setUp();
  // GIO ignores an entry whose program it cannot find, and looks for it with its escapes left in.
  Object.assign(person.env, { HOME: newPlainFolder() });
  const system = join(person.systemData, 'applications');
  const schemes = ['x-scheme-handler/sgnl', 'x-scheme-handler/signalcaptcha'];
  write(
    join(system, 'signal.desktop'),
    entry('signal-desktop %U', `MimeType=${schemes.join(';')};\n`),
  );
  assert.equal(person.spawn('update-desktop-database', system).status, 0);
  const assertHandled = () => {
    for (const scheme of schemes) {
      assert.match(person.spawn('gio', 'mime', scheme).stdout, /^Default .*: signal\.desktop$/m);
    }
  };
  assertHandled();
  person.do('install', app, '--no-passphrase');
  assertHandled();
  person.do('uninstall', app);
  assertHandled();
  assert.deepEqual(fs.readdirSync(join(person.env.HOME ?? '', '.local/share/applications')), []);
});

/** A user whose launcher has a plain path, with an entry of the system's and two of their own. */
async function setUpPlain() {
  const [{ app, person }, home] = [await setUp(), newPlainFolder()];
  person.env.HOME = home;
  write(join(person.systemData, 'applications/signal.desktop'), entry('signal-desktop %U'));
  const autostart = join(home, '.config/autostart');
  write(join(autostart, 'direct.desktop'), entry('signal-desktop --tray'));
  write(join(autostart, 'env.desktop'), entry('env A=1 signal-desktop'));
  const before = snapshot(autostart);
  const menu = join(home, '.local/share/applications');
  const launcher = join(home, '.local/bin/signal-pqwrap');
  const commandOf = (folder: string, name: string) =>
    /^Exec=(.*)$/m.exec(fs.readFileSync(join(folder, `${name}.desktop`), 'utf8'))?.[1];
  const assertBareUntilUninstall = (throughEnv: string) => {
    for (let time = 0; time < 2; time++) {
      assert.doesNotMatch(person.run('install', app, '--no-passphrase').stderr, /warning|error/);
      assert.equal(commandOf(menu, 'signal'), `${launcher} %U`);
      assert.equal(commandOf(autostart, 'direct'), `${launcher} --tray`);
      assert.equal(commandOf(autostart, 'env'), throughEnv);
    }
    person.do('uninstall', app);
    assert.deepEqual([fs.readdirSync(menu), snapshot(autostart)], [[], before]);
  };
  const menuCommand = () => commandOf(menu, 'signal');
  return { app, person, launcher, menuCommand, assertBareUntilUninstall };
}

test('a plain path to the launcher is left bare, since xdg-open does not unquote it', async () => {
  const { launcher, assertBareUntilUninstall } = await setUpPlain();
  assertBareUntilUninstall(`${launcher} --pqwrap-guard env A=1 signal-desktop`);
});

test(
  'entries that 1.0 quoted count as guarded, and lose their quotes',
  { skip: release1.skip },
  async () => {
    const { app, person, launcher, menuCommand, assertBareUntilUninstall } = await setUpPlain();
    const cli = join(release1.folder, 'node/dist/desktop/cli.js');
    assert.equal(person.spawn(process.execPath, cli, 'install', app, '--no-passphrase').status, 0);
    assert.equal(menuCommand(), `"${launcher}" %U`);
    assert.doesNotMatch(person.run('status', app).stderr, /without checking/);
    assertBareUntilUninstall(`env A=1 ${launcher}`);
  },
);

test('an entry that starts Signal in any way starts it only with the layer', async () => {
  const { app, person, bin } = await setUp();
  const inHome = (path: string) => join(person.folder, path);
  write(join(bin, 'chat'), '#!/bin/sh\nexec signal-desktop --wrapped "$@"\n', 0o755);
  write(join(bin, 'outer'), '#!/bin/sh\n"chat" --twice\n', 0o755);
  write(join(bin, 'editor'), '#!/bin/sh\n# Not signal-desktop.\nexec editor-real\n', 0o755);
  write(inHome('.config/user-dirs.dirs'), 'XDG_DESKTOP_DIR="$HOME/Schreibtisch"\n');
  const expected = [
    ['.config/autostart/late.desktop', 'sh -c "sleep 0 && signal-desktop --late"', '<--late>'],
    ['.local/share/applications/wrapped.desktop', 'chat %U', '<--wrapped><sgnl:link>'],
    ['.local/share/applications/more/nested.desktop', 'outer', '<--wrapped><--twice>'],
    [
      '.local/share/applications/env.desktop',
      'env A=1 signal-desktop --class signal-desktop',
      '<--class><signal-desktop>',
    ],
    ['Schreibtisch/icon.desktop', 'signal-desktop --icon', '<--icon>'],
    ['.config/xfce4/panel/launcher-7/1.desktop', 'signal-desktop --panel', '<--panel>'],
  ] as const;
  for (const [path, command] of expected) write(inHome(path), entry(command), 0o755);
  const linked = write(
    join(person.systemData, 'elsewhere.desktop'),
    entry('signal-desktop --link'),
  );
  fs.symlinkSync(linked, inHome('Schreibtisch/link.desktop'));
  const other = write(join(person.menu, 'editor.desktop'), entry('editor signal-desktop.txt'));
  const before = snapshot(person.folder);

  for (let time = 0; time < 2; time++) {
    assert.doesNotMatch(person.run('install', app, '--no-passphrase').stderr, /warning|error/);
  }
  for (const [path, , output] of expected) assert.equal(person.click(inHome(path)), output);
  assert.equal(fs.readFileSync(other, 'utf8'), entry('editor signal-desktop.txt'));
  assert.equal(fs.statSync(inHome('Schreibtisch/icon.desktop')).mode & 0o777, 0o755);
  const icons = fs.readdirSync(inHome('Schreibtisch')).filter((name) => !name.startsWith('.'));
  assert.deepEqual(icons, ['icon.desktop', 'link.desktop']);

  const asar = join(app, 'resources/app.asar');
  fs.renameSync(`${asar}.pqwrap-original`, asar);
  for (const path of [...expected.map(([path]) => path), 'Schreibtisch/link.desktop']) {
    assert.equal(person.click(inHome(path)), '', path);
  }

  person.do('uninstall', app);
  const after = snapshot(person.folder);
  for (const [path, about] of Object.entries(before)) assert.equal(after[path], about, path);
  assert.deepEqual(
    Object.keys(after).filter((path) => path.includes('.desktop') && !(path in before)),
    [],
  );
});

test('what cannot be guarded is named, as is an entry that came later', async () => {
  const { app, person } = await setUp();
  const system = write(
    join(person.systemData, 'applications/signal.desktop'),
    entry('signal-desktop'),
  );
  const named = [
    ['.config/systemd/user/chat.service', '[Service]\nExecStart=signal-desktop --start-in-tray\n'],
    ['.config/i3/config', 'exec --no-startup-id signal-desktop\n'],
    ['Desktop/link.desktop', `[Desktop Entry]\nType=Link\nURL=${system.replaceAll('%', '%25')}\n`],
  ].map(([path = '', text = '']) => write(join(person.folder, path), text));
  write(join(person.folder, '.xprofile'), '# signal-desktop &\nsignal-pqwrap &\n');
  const warnedOf = (...args: string[]) => {
    const { status, stderr } = person.run(...args);
    assert.equal(status, 0, stderr);
    return (stderr.match(/(?<=warning: ).*(?= starts Signal without checking)/g) ?? []).toSorted();
  };
  assert.deepEqual(warnedOf('install', app, '--no-passphrase'), named.toSorted());
  const later = write(
    join(person.folder, '.config/autostart/new.desktop'),
    entry('signal-desktop'),
  );
  assert.deepEqual(warnedOf('status', app), [...named, later].sort());
});
