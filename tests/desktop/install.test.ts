import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { LIBSIGNAL, makeCheckout, makePackagedApp, pack, snapshot, write } from './apps.ts';
import { CLI, Person, assertFails } from './person.ts';

const layouts = [
  { name: 'a packaged app', make: makePackagedApp, pivot: 'app.asar' },
  {
    name: 'a checkout',
    make: () => Promise.resolve(makeCheckout()),
    pivot: 'client/dist/index.js',
  },
];

function find(root: string, ending: string): string {
  const path = Object.keys(snapshot(root)).find((name) => name.endsWith(ending));
  assert.ok(path !== undefined, `no ${ending}`);
  return join(root, path);
}

function runKilled(person: Person, when: NodeJS.ProcessEnv, ...args: string[]): void {
  const settings = Object.entries(when).map((pair) => pair.join('='));
  const node = [process.execPath, '--import', join(import.meta.dirname, 'die.ts')];
  assert.equal(
    person.spawn('env', ...settings, ...node, CLI, ...args, ...person.options).signal,
    'SIGKILL',
  );
}

for (const { name, make, pivot } of layouts) {
  describe(name, () => {
    test('takes the layer once, and uninstall restores every byte', async () => {
      const [app, person] = [await make(), new Person()];
      const stock = snapshot(app);
      assertFails(person.run('status', app), 4, /not installed/);
      assert.ok(!person.startsLayer(app));

      assert.match(person.do('install', app, '--no-passphrase'), /a stock copy of each message/);
      assert.ok(person.startsLayer(app));
      const installed = snapshot(app);
      person.do('install', app);
      assert.deepEqual(snapshot(app), installed);

      for (let time = 0; time < 2; time++) {
        person.do('uninstall', app);
        assert.deepEqual(snapshot(app), stock);
      }
      assert.equal(person.report(app).layer, 'absent');
      assert.ok(fs.existsSync(person.home) && !fs.existsSync(person.launcher));
      assert.deepEqual(fs.readdirSync(person.menu), []);
    });

    test('is stock or whole wherever a kill lands', async () => {
      const [app, person] = [await make(), new Person()];
      const stock = snapshot(app);
      for (const [when, layer] of [
        [{ DIE_BEFORE: 'pqwrap.node' }, 'removed'],
        [{ DIE_BEFORE: pivot }, 'removed'],
        [{ DIE_AFTER: pivot }, 'installed'],
      ] as const) {
        runKilled(person, when, 'install', app, '--no-passphrase');
        assert.equal(person.report(app).layer, layer);
        assert.equal(person.startsLayer(app), layer === 'installed');
        if (layer === 'installed') runKilled(person, when, 'uninstall', app);
        person.do('uninstall', app);
        assert.deepEqual(snapshot(app), stock);
      }
      runKilled(person, { DIE_BEFORE: pivot }, 'install', app, '--no-passphrase');
      person.do('install', app);
      assert.ok(person.startsLayer(app));
    });

    test('shows damage to the layer, which install repairs', async () => {
      const [app, person] = [await make(), new Person()];
      person.do('install', app, '--no-passphrase');
      fs.appendFileSync(find(app, 'pqwrap.node'), 'x');
      assertFails(person.run('status', app), 4, /damaged/);
      person.do('install', app);
      assert.equal(person.report(app).layer, 'installed');
    });

    test('is never restored from an original that has changed', async () => {
      const [app, person] = [await make(), new Person()];
      person.do('install', app, '--no-passphrase');
      const kept = pivot === 'app.asar' ? 'app.asar.pqwrap-original' : 'pqwrap-original.js';
      fs.appendFileSync(find(app, kept), '\n');
      const before = snapshot(app);
      assertFails(person.run('uninstall', app), 3, /original .* is missing or changed/);
      assert.deepEqual(snapshot(app), before);
    });

    test('swaps one layer for another, and keeps the first original', async () => {
      const [app, first, second] = [await make(), new Person(), new Person()];
      const stock = snapshot(app);
      first.do('install', app, '--no-passphrase');
      const count = Object.keys(snapshot(app)).length;
      second.do('install', app, '--no-passphrase');
      assert.equal(second.report(app).home, second.home);
      assert.equal(Object.keys(snapshot(app)).length, count);
      second.do('uninstall', app);
      assert.deepEqual(snapshot(app), stock);
    });
  });
}

test("pnpm's shared copy of libsignal is never written to", () => {
  const checkout = makeCheckout();
  const shared = join(checkout, '../shared-entry.js');
  const stock = fs.readFileSync(shared);
  new Person().do('install', checkout, '--no-passphrase');
  assert.deepEqual(fs.readFileSync(shared), stock);
  assert.notDeepEqual(fs.readFileSync(join(checkout, LIBSIGNAL, 'dist/index.js')), stock);
});

test("the layer survives Desktop's build of a checkout, on libsignal 0.103", async () => {
  const [checkout, person] = [makeCheckout({ libsignal: 'libsignal-0.103' }), new Person()];
  person.do('install', checkout, '--no-passphrase');
  const app = await pack(checkout);
  assert.ok(person.startsLayer(app));
  assert.equal(person.report(app).layer, 'installed');
  // The linker must find utf8proc in the app, though this machine may have one too.
  const maps = "require(main); console.log(fs.readFileSync('/proc/self/maps', 'utf8'))";
  const [mapped = ''] = /.*utf8proc.*/.exec(person.host(app, maps).stdout) ?? [];
  assert.match(mapped, /app\.asar\.unpacked/);
});

test('after an upgrade, install keeps the settings and the old Signal never returns', async () => {
  const [app, person] = [await makePackagedApp(), new Person()];
  write(join(person.folder, 'secret'), 'correct horse\n', 0o600);
  person.do('install', app, '--passphrase-file', 'secret', '--mode', 'seal', '--timings', 'times');
  const before = person.report(app);

  const newer = await pack(makeCheckout({ version: '8.28.0' }));
  const [asar, newAsar] = [join(app, 'resources/app.asar'), join(newer, 'resources/app.asar')];
  const upgraded = fs.readFileSync(newAsar);
  fs.renameSync(newAsar, asar);
  assertFails(person.run('status', app), 4, /an upgrade .* left no layer/);

  person.do('install', app);
  assert.deepEqual(person.report(app), { ...before, version: '8.28.0' });
  person.do('install', app, '--mode', 'session', '--no-timings');
  assert.deepEqual([person.report(app).mode, person.report(app).timings], ['session', null]);
  person.do('uninstall', app);
  assert.ok(fs.readFileSync(asar).equals(upgraded));
});

test('uninstall clears up after a Signal that was removed first', () => {
  const [checkout, person] = [makeCheckout(), new Person()];
  person.do('install', checkout, '--no-passphrase');
  fs.rmSync(checkout, { recursive: true });
  person.do('uninstall', checkout);
  assert.ok(!fs.existsSync(person.launcher));
  assertFails(person.run('uninstall', checkout), 3, /cannot find/);
});

test('a second command is refused while one is at work', () => {
  const [checkout, person] = [makeCheckout(), new Person()];
  Object.assign(person.env, { NODE: process.execPath, CLI, APP: checkout });
  const meddle = '"$NODE" "$CLI" uninstall "$APP" >&2; echo secret';
  const outcome = person.run('install', checkout, '--passphrase-command', meddle);
  assert.match(outcome.stderr, /another pqwrap-signal is changing/);
  assert.equal(outcome.status, 0);
});

test('an app that is upgraded while install waits is left as the upgrade made it', async () => {
  const [app, person] = [await makePackagedApp(), new Person()];
  const newer = await pack(makeCheckout({ version: '8.28.0' }));
  Object.assign(person.env, { APP: app, NEWER: newer });
  const upgrade = 'cp "$NEWER/resources/app.asar" "$APP/resources/"; echo secret';
  assertFails(person.run('install', app, '--passphrase-command', upgrade), 3, /upgraded during/);
  assert.deepEqual(Object.keys(snapshot(app)), Object.keys(snapshot(newer)));
});
