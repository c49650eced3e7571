// The layer's dealings with Desktop's main process, through a stand-in for Electron's module.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';

import { LIBSIGNAL, mainOf, makeCheckout, makePackagedApp, write } from './apps.ts';
import { Person, assertFails } from './person.ts';

// It quits as Desktop's main process does: once the window has answered both of its questions.
const ELECTRON = `
  const ipcRenderer = (exports.ipcRenderer = new (require('node:events'))());
  ipcRenderer.invoke = async (...args) => args.at(-1);
  ipcRenderer.send = (channel, answer) => setImmediate(() => {
    if (channel === 'shutdown') ipcRenderer.emit('maybe-request-close-confirmation');
    if (channel === 'received-close-confirmation' && answer) ipcRenderer.emit('get-ready-for-shutdown');
    if (channel === 'now-ready-for-shutdown') console.log('quit'), process.exit(0);
  });`;
// Electron logs what a preload throws, and goes on.
const PRELOAD = 'alert = () => console.log("dialog"); try { require(main) } catch {}';

function installed(electron = ELECTRON) {
  const [checkout, person] = [makeCheckout(), new Person()];
  write(join(checkout, 'node_modules/electron/index.js'), electron);
  person.do('install', checkout, '--no-passphrase');
  return { checkout, person };
}

test('a held key goes when Desktop has committed its message, and at no other time', async (t) => {
  const { checkout, person } = installed();
  const receiver = [join(import.meta.dirname, 'receiver.ts'), mainOf(checkout)];
  for (const [steps, expected] of [
    ['receive commit', 'released'],
    ['commit receive other-write', 'held'],
    ['receive failed-commit commit', 'held'],
    ['receive broken-commit commit', 'held'],
    ['receive-during-commit', 'held'],
    ['receive-during-commit commit', 'released'],
  ] as const) {
    await t.test(`${steps}: ${expected}`, () => {
      const { stdout, stderr } = person.spawn(process.execPath, ...receiver, ...steps.split(' '));
      assert.equal(stdout, `${expected}\n`, stderr);
    });
  }
});

test("the installed layer asks Desktop's window what it knows, and works on if that throws", () => {
  const { checkout, person } = installed();
  const desktop = `globalThis.reduxStore = { getState() { console.log('asked'); throw new Error(); } }`;
  const receiver = [join(import.meta.dirname, 'receiver.ts'), mainOf(checkout)];
  const preload = ['--import', `data:text/javascript,${desktop}`];
  const { stdout, stderr } = person.spawn(process.execPath, ...preload, ...receiver);
  assert.match(stdout, /^(asked\n)+held\n$/, stderr);
});

test('a layer that cannot start says why, and then Desktop quits without waiting', () => {
  const { checkout, person } = installed();
  fs.renameSync(person.home, `${person.home}.away`);
  const homeless = person.host(checkout, PRELOAD);
  assertFails(homeless, 0, /the pqwrap layer cannot start: .*home/);
  assert.equal(homeless.stdout, 'dialog\nquit\n');
  fs.renameSync(`${person.home}.away`, person.home);

  const [addon = ''] = fs.globSync('pqwrap-*/dist/pqwrap.node', { cwd: join(checkout, LIBSIGNAL) });
  fs.writeFileSync(join(checkout, LIBSIGNAL, addon), 'damaged');
  const damaged = person.host(checkout, PRELOAD);
  assertFails(damaged, 0, /the pqwrap layer cannot start: .*pqwrap\.node/);
  assert.equal(damaged.stdout, 'dialog\nquit\n');
});

test('the window ends by itself if Desktop does not hear the request to quit', () => {
  const { checkout, person } = installed('exports.ipcRenderer = { on() {}, send() {} };');
  fs.rmSync(person.home, { recursive: true });
  const hurry = "const timers = require('node:timers'); timers.setTimeout = setImmediate;";
  assertFails(person.host(checkout, hurry + PRELOAD), 3, /cannot start/);
});

test('Desktop restarts itself only into a Signal that has the layer', async () => {
  const [app, person] = [await makePackagedApp(), new Person()];
  person.do('install', app, '--no-passphrase');
  const [main, asar] = [mainOf(app), join(app, 'resources/app.asar')];
  write(
    join(dirname(main), '../node_modules/electron/index.js'),
    'exports.ipcRenderer = { invoke: async (channel) => console.log(channel), send: console.log };',
  );
  const script = `const [main, asar] = process.argv.slice(1);
    process.resourcesPath = path.dirname(asar);
    alert = () => console.log('dialog');
    require(main);
    const { ipcRenderer } = require('node:module').createRequire(main)('electron');
    const hooked = fs.readFileSync(asar);
    const stock = fs.readFileSync(asar + '.pqwrap-original');
    (async () => {
      for (const archive of [hooked, stock, 'a new format', undefined, hooked]) {
        if (archive) fs.writeFileSync(asar, archive);
        else fs.rmSync(asar);
        await ipcRenderer.invoke('start-update').catch(() => console.log('refused'));
        ipcRenderer.send('restart');
        ipcRenderer.send('other');
      }
    })()`;
  const { stdout, stderr } = person.spawn(process.execPath, '-e', script, main, asar);
  const allowed = 'start-update\nrestart\nother\n';
  const refused = 'dialog\nrefused\ndialog\nshutdown\nother\n';
  assert.equal(stdout, allowed + refused.repeat(3) + allowed, stderr);
  assert.match(stderr, /not restarted, .* lacks the pqwrap layer.*\n.*hint: retry the update/);
});
