import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { Device } from 'pqwrap';

import { bytes, confirmed, failure, root, scratch, text } from './support.ts';

function filesOpenIn(folder: string): string[] {
  const targetOf = (descriptor: string) => {
    try {
      return readlinkSync(`/proc/self/fd/${descriptor}`);
    } catch {
      return ''; // The listing's own descriptor.
    }
  };
  return readdirSync('/proc/self/fd')
    .map(targetOf)
    .filter((path) => path.startsWith(folder));
}

test('a conversation goes on after close and load', (t) => {
  const home = join(scratch(t), 'home');
  const { alice, bob } = confirmed(Device.create({ home }));
  assert.notDeepEqual(filesOpenIn(home), []);
  bob.close();
  assert.deepEqual(filesOpenIn(home), []);
  using again = Device.load({ home });
  assert.equal(text(again.open(alice.wrap('bob', bytes('hi')), { from: 'alice' })), 'hi');
});

test('a host that copies its open home still shares it with other programs', (t) => {
  const folder = scratch(t);
  const home = join(folder, 'home');
  using bob = Device.create({ home });
  const { alice } = confirmed(bob);
  const command = (...args: string[]) =>
    execFileSync(join(root, 'build/bin/pqwrap'), ['--home', home, ...args], { stdio: 'pipe' });

  cpSync(home, join(folder, 'copy'), { recursive: true });
  command('contacts');
  const message = alice.wrap('bob', bytes('hi'));
  writeFileSync(join(folder, 'message'), message);
  bob.open(message);
  assert.throws(() => command('open', join(folder, 'message')), { status: 5 });
});

test('a closed device fails with `closed`', async () => {
  const device = Device.create();
  device[Symbol.dispose]();
  device.close();
  assert.throws(() => device.card(), failure('closed'));
  await assert.rejects(device.backupAsync('secret'), failure('closed'));
  await assert.rejects(
    device.openStream([], () => Promise.resolve()),
    failure('closed'),
  );
});

test('unlocking copies its input and leaves the event loop free', async (t) => {
  const home = join(scratch(t), 'home');
  const passphrase = bytes('sécret');
  let turns = 0;
  const timer = setInterval(() => turns++, 0);
  t.after(() => clearInterval(timer));
  const pending = Device.createAsync({ home, passphrase });
  passphrase.fill(0);
  using device = await pending;
  assert.ok(turns > 0);

  await assert.rejects(Device.loadAsync({ home }), failure('passphrase_required'));
  await assert.rejects(Device.loadAsync({ home, passphrase: 'no' }), failure('wrong_passphrase'));
  using again = await Device.loadAsync({ home, passphrase: 'sécret' });
  assert.deepEqual(again.identity(), device.identity());
});

test('only null removes a passphrase, and close waits for no call', async (t) => {
  const home = join(scratch(t), 'home');
  const device = Device.create({ home });
  const pending = device.setPassphraseAsync('secret');
  device.close();
  await pending;

  using locked = Device.load({ home, passphrase: 'secret' });
  assert.throws(() => locked.setPassphrase(undefined as never), failure('invalid_argument'));
  assert.throws(() => Device.load({ home }), failure('passphrase_required'));
  locked.setPassphrase(null);
  Device.load({ home }).close();
});

test('a backup restores, over a home only when told to', async (t) => {
  const home = join(scratch(t), 'home');
  const { alice } = confirmed();
  const backup = await alice.backupAsync('secret');
  Device.create({ home }).close();
  const options = { backupPassphrase: 'secret', home };
  assert.throws(() => Device.restore(alice.backup('secret'), options), failure('home_exists'));

  const pending = Device.restoreAsync(backup, { ...options, replace: true });
  backup.fill(0);
  using restored = await pending;
  assert.deepEqual(restored.identity(), alice.identity());
  assert.equal(restored.contact('bob').devices.length, 1);
});
