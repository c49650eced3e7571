// Being root with sudo's variables set is all that sudo amounts to here.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { LIBSIGNAL, makeCheckout, makePackagedApp, mainOf, newFolder } from './apps.ts';
import { snapshot, write } from './apps.ts';
import { CLI, Person, assertFails } from './person.ts';

const NOBODY = { uid: 65534, gid: 65534 };
const usable =
  process.getuid?.() === 0 && spawnSync(process.execPath, [CLI, '-h'], NOBODY).status === 0;

function giveToUser(path: string): void {
  assert.equal(spawnSync('chown', ['-hR', `${NOBODY.uid}:${NOBODY.gid}`, path]).status, 0);
}

function underSudo(): Person {
  const person = new Person();
  giveToUser(person.folder);
  person.options = [];
  const ids = { SUDO_UID: String(NOBODY.uid), SUDO_GID: String(NOBODY.gid) };
  Object.assign(person.env, ids, { HOME: newFolder(), SUDO_HOME: person.folder });
  return person;
}

function ownersIn(folder: string): string[] {
  const names = Object.keys(snapshot(folder));
  return [...new Set(names.map((name) => String(fs.lstatSync(join(folder, name)).uid)))];
}

describe(
  'under sudo',
  { skip: !usable && 'needs root, and a project that nobody can read' },
  () => {
    test("the app stays root's, and all else is the invoking user's", async () => {
      const [app, person] = [await makePackagedApp(), underSudo()];
      const stock = snapshot(app);
      const umask = process.umask(0o077);
      person.do('install', app, '--passphrase-command', 'id -ru >"$HOME/who"; echo secret');
      process.umask(umask);
      assert.equal(fs.readFileSync(join(person.folder, 'who'), 'utf8'), '65534\n');
      assert.equal(person.report(app).home, person.home);
      assert.deepEqual(ownersIn(person.folder), ['65534']);
      assert.deepEqual(ownersIn(app), ['0']);
      assert.deepEqual(snapshot(person.env.HOME ?? ''), {});

      const asUser = { ...NOBODY, env: { HOME: person.folder }, encoding: 'utf8' } as const;
      assert.equal(spawnSync(person.launcher, ['up'], asUser).stdout, '<up>');
      const change = (...args: string[]) => spawnSync(process.execPath, [CLI, ...args], asUser);
      assert.equal(change('install', app, '--mode', 'seal').status, 0);
      assertFails(change('uninstall', app), 3, /cannot write to .*\n.*use sudo/);
      // Root, starting this Signal, must not run the user's passphrase command.
      assertFails(person.spawn(process.execPath, mainOf(app)), 1, /is another user's/);

      person.do('uninstall', app);
      assert.deepEqual(snapshot(app), stock);
      assert.ok(!fs.existsSync(person.launcher));
    });

    test('doas, pkexec and --user name the user as sudo does', () => {
      // This user has no home folder, which the trial of a packaged app would need.
      const app = makeCheckout();
      const [person, stock] = [new Person(), snapshot(app)];
      person.options = [];
      // The passphrase command runs before anything is written, and its failure ends the install.
      const whoAmI = ['install', app, '--passphrase-command', 'echo "$(id -ru) $HOME" >&2; false'];
      const theirHome = spawnSync('sh', ['-c', 'echo ~nobody'], { encoding: 'utf8' }).stdout;
      for (const [told, named] of [
        [{ DOAS_USER: 'nobody' }, []],
        [{ PKEXEC_UID: '65534' }, []],
        [{ SUDO_UID: '0' }, ['--user', 'nobody']],
      ] as const) {
        const env = { ...person.env, ...told };
        const run = spawnSync(process.execPath, [CLI, ...whoAmI, ...named], {
          env,
          encoding: 'utf8',
        });
        assert.ok(run.stderr.startsWith(`65534 ${theirHome}`), run.stderr);
      }
      assertFails(person.run('install', app, '--user', 'no-such-user'), 2, /has no user/);
      assert.deepEqual([snapshot(app), snapshot(person.folder)], [stock, {}]);
    });

    test('plain root is refused in a script, and asked on a terminal', async (t) => {
      const [app, person] = [await makePackagedApp(), new Person()];
      person.options = [];
      const stock = snapshot(app);
      assertFails(person.run('install', app, '--no-passphrase'), 2, /who runs Signal\n.*--user/);
      assert.deepEqual([snapshot(app), snapshot(person.folder)], [stock, {}]);

      const terminal = person.terminal(t, 'install', app, '--no-passphrase', '--name', 'Root');
      await terminal.answer('Which user', 'no-such-user\r');
      await terminal.answer('no such user', 'root\r');
      await terminal.end();
      // Root's own settings now tell.
      person.do('install', app, '--mode', 'seal');
    });

    test('questions reach the terminal after root is given up', async (t) => {
      const [app, person] = [await makePackagedApp(), underSudo()];
      const terminal = person.terminal(t, 'install', app);
      await terminal.answer('Your name', 'Alice\r');
      await terminal.answer('Choose a passphrase', '\r');
      await terminal.answer('[y/N]', 'y\r');
      await terminal.end();
      assert.deepEqual(ownersIn(person.folder), ['65534']);
    });

    test("the user's links and files give no more than the user's rights", async () => {
      const [app, person, rootsOwn] = [await makePackagedApp(), underSudo(), newFolder()];
      const secret = write(join(rootsOwn, 'secret'), 'for root alone\n', 0o600);
      const [stock, before] = [snapshot(app), snapshot(rootsOwn)];
      assertFails(person.run('install', app, '--passphrase-file', secret), 3, /EACCES/);
      fs.symlinkSync(rootsOwn, join(person.folder, '.config'));
      assertFails(person.run('install', app, '--no-passphrase'), 3, /EACCES/);
      assert.deepEqual([snapshot(app), snapshot(rootsOwn)], [stock, before]);
    });

    test("a checkout of the user's is changed as the user", () => {
      const [checkout, person] = [makeCheckout(), underSudo()];
      giveToUser(checkout);
      person.do('install', checkout, '--no-passphrase');
      assert.deepEqual(ownersIn(checkout), ['65534']);
    });

    test('root does not write through a folder that the user can redirect', async () => {
      const [app, person] = [await makePackagedApp(), underSudo()];
      giveToUser(join(app, 'resources/app.asar.unpacked', LIBSIGNAL));
      const before = snapshot(app);
      assertFails(person.run('install', app, '--no-passphrase'), 3, /cannot write to/);
      assert.deepEqual(snapshot(app), before);
    });
  },
);
