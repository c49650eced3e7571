// This command, and a layer from another release.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { release1 } from '../support/release-1.0.ts';
import { LIBSIGNAL, makeCheckout, makePackagedApp, snapshot } from './apps.ts';
import { Person, assertFails } from './person.ts';

const { skip } = release1;

async function installedBy1() {
  const [app, person] = [await makePackagedApp(), new Person()];
  const stock = snapshot(app);
  const cli = join(release1.folder, 'node/dist/desktop/cli.js');
  const old = (...args: string[]) => person.spawn(process.execPath, cli, ...args);
  assert.equal(old('install', app, '--no-passphrase', '--mode', 'seal').status, 0);
  return { app, person, stock, old };
}

test("1.0's layer is noticed, and install replaces it with its settings", { skip }, async () => {
  const { app, person, stock, old } = await installedBy1();
  const found = person.run('status', app);
  assert.match(
    found.stderr,
    /warning: the layer is from an older pqwrap.* run pqwrap-signal install/,
  );
  assert.equal(found.status, 0);
  assert.ok(person.startsLayer(app));

  assert.equal(person.run('install', app).stderr, '');
  assert.equal(person.report(app).mode, 'seal');
  assert.ok(person.startsLayer(app));
  assert.equal(old('status', app).status, 0, "1.0's launcher accepts this layer");
  person.do('uninstall', app);
  assert.deepEqual(snapshot(app), stock);
});

test("1.0's install is uninstalled as it stands", { skip }, async () => {
  const { app, person, stock } = await installedBy1();
  person.do('uninstall', app);
  assert.deepEqual(snapshot(app), stock);
  assert.deepEqual([fs.existsSync(person.launcher), fs.readdirSync(person.menu)], [false, []]);
});

test('a layer of an earlier version is outdated, and a later one is not replaced', () => {
  const [checkout, person] = [makeCheckout(), new Person()];
  person.do('install', checkout, '--no-passphrase');
  const [name = ''] = fs.globSync('pqwrap-*/install.json', { cwd: join(checkout, LIBSIGNAL) });
  const path = join(checkout, LIBSIGNAL, name);
  const record = JSON.parse(fs.readFileSync(path, 'utf8')) as object;

  fs.writeFileSync(path, JSON.stringify({ ...record, pqwrap: '10.0.0' }));
  assert.equal(person.report(checkout).layer, 'installed');
  assertFails(person.run('install', checkout), 3, /a newer pqwrap put the layer/);

  fs.writeFileSync(path, JSON.stringify({ ...record, pqwrap: '0.9.0' }));
  assertFails(
    person.spawn(person.launcher),
    4,
    /too old for your home.*\n.*run pqwrap-signal install/,
  );
  person.do('install', checkout);
  assert.equal(person.spawn(person.launcher).status, 0);
});
