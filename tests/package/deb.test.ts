// The .deb that ./run package makes, under the real dpkg, beside a stand-in for Signal's package.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';

import { dataMessageOf, text } from '../../testbed/content.ts';
import { Testbed } from '../../testbed/testbed.ts';
import { LIBSIGNAL, PROJECT, mainOf, makePackagedApp } from '../desktop/apps.ts';
import { snapshot, write, writeElectron } from '../desktop/apps.ts';
import { Person } from '../desktop/person.ts';
import { release1 } from '../support/release-1.0.ts';
import { APP, System, canIsolate, makeSignalDeb, must } from './system.ts';

const USER = 1500;
const SIGNAL = `${APP}/signal-desktop`;

type SignalDeb = Awaited<ReturnType<typeof makeSignalDeb>>;
let ours: string, older: SignalDeb, newer: SignalDeb;

/** dpkg rounds a file's time, so that is left out. */
function contents(folder: string): string[] {
  const withoutTime = (about: string) => about.replace(/ [\d.]+ (?=\w{64}$)/, ' ');
  return Object.entries(snapshot(folder))
    .map(([path, about]) => `${path} ${withoutTime(about)}`)
    .sort();
}

function assertStock(system: System, signal: SignalDeb): void {
  assert.deepEqual(contents(system.path(APP)), contents(signal.app));
}

function layerIn(system: System): unknown {
  const [json = ''] = system.asUser('pqwrap-signal', 'status', '--json').output.split('\n');
  return (JSON.parse(json) as { layer: unknown }).layer;
}

const launcherOf = (system: System) => join(system.home, '.local/bin/signal-pqwrap');
const menuOf = (system: System) => join(system.home, '.local/share/applications');

describe('the Debian package', { skip: !canIsolate && 'needs dpkg, root and namespaces' }, () => {
  before(async () => {
    const made = execFileSync(join(PROJECT, 'run'), ['package'], { encoding: 'utf8' });
    ours = made.split('\n').find((path) => path.endsWith('.deb')) ?? assert.fail(made);
    [older, newer] = [await makeSignalDeb('8.27.0'), await makeSignalDeb('8.28.0')];
  });

  test('a conversation goes on wrapped after an upgrade, and removal restores Signal', async (t) => {
    // The testbed's client runs as this test does, and obeys only settings of its own user.
    const system = new System(0);
    assert.match(must(system.dpkg('-i', older.deb, ours)), /run: sudo pqwrap-signal install\n/);
    assertStock(system, older);
    const secret = write(join(system.home, 'secret'), 'correct horse\n', 0o600);
    const choices = ['--name', 'Alice', '--passphrase-file', secret];
    must(system.asUser('pqwrap-signal', 'install', '--user', 'user', ...choices));

    const [bobsApp, bobsOwner] = [await makePackagedApp(), new Person()];
    bobsOwner.do('install', bobsApp, '--name', 'Bob', '--no-passphrase');
    const module = import.meta.resolve('../desktop/app-layer.ts');
    const from = (app: string) => ({ layer: { module, options: mainOf(app) }, ownProcess: true });
    const testbed = await Testbed.start();
    t.after(() => testbed.close());
    const alice = await testbed.addUser('Alice', from(system.path(APP)));
    const bob = await testbed.addUser('Bob', from(bobsApp));
    const say = async (sender: typeof bob, body: string) => {
      await sender.send(sender === bob ? alice : bob, text(body));
      await testbed.settle();
    };
    await say(alice, '/pqwrap');
    await say(alice, 'hello');
    await say(bob, 'before');
    must(system.asUser('pqwrap', '--passphrase-file', secret, 'policy', 'Bob', 'require'));

    await alice.stop();
    await bob.send(alice, text('meanwhile'));
    assert.match(must(system.dpkg('-i', newer.deb)), /put the layer into Signal 8\.28\.0/);
    await alice.start(from(system.path(APP)));
    await say(alice, 'after');
    const bodies = ({ inbox }: typeof bob | typeof bob.account.phone) =>
      inbox.flatMap(({ content }) => dataMessageOf(content)?.body ?? []);
    assert.deepEqual(bodies(alice), ['before', 'meanwhile']);
    assert.equal(bodies(bob).at(-1), 'after');
    assert.ok(!bodies(bob.account.phone).includes('after'), 'only the layer withholds a copy');
    await alice.stop();

    must(system.dpkg('-r', 'pqwrap'));
    assertStock(system, newer);
    assert.ok(fs.existsSync(join(system.home, '.local/share/pqwrap')));
  });

  describe('for a user who installs under sudo', () => {
    let system: System;
    before(() => {
      system = new System(USER);
      must(system.dpkg('-i', older.deb, ours));
      const command = 'echo ran >>"$HOME/log"; echo secret';
      must(system.sudo('pqwrap-signal', 'install', '--passphrase-command', command));
    });

    test("an upgrade runs nothing of the user's, and root writes nothing there", () => {
      const before = contents(system.home);
      must(system.dpkg('-i', newer.deb));
      assert.deepEqual(contents(system.home), before);
      assert.equal(must(system.asUser(launcherOf(system), 'up')), '<up>');

      // A launcher behind a link to root's folder is written with the user's rights, if at all.
      const bin = join(system.home, '.local/bin');
      write(system.path('/etc/signal-pqwrap'), `${fs.readFileSync(launcherOf(system), 'utf8')}#`);
      const rootsOwn = snapshot(system.path('/etc'));
      fs.renameSync(bin, `${bin}.away`);
      fs.symlinkSync('/etc', bin);
      assert.match(must(system.dpkg('-i', older.deb)), /launcher .* was left as it is: EACCES/);
      assert.deepEqual(snapshot(system.path('/etc')), rootsOwn);
      fs.unlinkSync(bin);
      fs.renameSync(`${bin}.away`, bin);
      assert.equal(layerIn(system), 'installed');
    });

    test('the package reads no configuration from where it was built', () => {
      const builtAt = join(fs.realpathSync(process.execPath), '../..');
      const libcrypto = fs.readFileSync(system.path('/usr/lib/pqwrap/runtime/lib/libcrypto.so.3'));
      assert.ok(!libcrypto.includes(`${builtAt}/ssl`) && libcrypto.includes('/nonexistent/'));
    });

    const addon = `resources/app.asar.unpacked/${LIBSIGNAL}/prebuilds`;
    const unfit: [string, RegExp, (app: string) => void][] = [
      [
        'enforces integrity',
        /enforces asar integrity/,
        (app) => writeElectron(join(app, 'signal-desktop'), '\x01\x09010011011'),
      ],
      [
        'has a libsignal that fails',
        /libsignal 0\.100\.0 .* cannot take/,
        (app) => fs.rmSync(join(app, addon), { recursive: true }),
      ],
      [
        "has code that is not root's alone",
        /prebuilds is not root's alone/,
        (app) => fs.chmodSync(join(app, addon), 0o777),
      ],
      [
        'has an unknown layout',
        /no longer has resources/,
        (app) => fs.rmSync(join(app, 'resources'), { recursive: true }),
      ],
    ];
    for (const [index, [what, cause, alter]] of unfit.entries()) {
      test(`a Signal that ${what} is reported, and does not start`, async () => {
        const signal = await makeSignalDeb(`9.0.${index}`, alter);
        const upgrade = must(system.dpkg('-i', signal.deb));
        assert.match(upgrade, cause);
        assert.match(upgrade, /warning: It would send your messages unprotected/);
        const direct = system.asUser(SIGNAL, 'up');
        assert.match(direct.output, cause);
        assert.match(direct.output, /sudo pqwrap-signal uninstall\n/);
        assert.equal(direct.status, 4);
        assert.doesNotMatch(system.asUser(launcherOf(system), 'up').output, /<up>/);
      });
    }

    test('the next Signal that can take the layer starts again', () => {
      // In the steps that apt takes.
      must(system.dpkg('--no-triggers', '--unpack', newer.deb));
      must(system.dpkg('--configure', '--pending'));
      assert.equal(must(system.asUser(launcherOf(system), 'up')), '<up>');
      assert.ok(!fs.existsSync(system.path(`${SIGNAL}.pqwrap-original`)));
    });

    test('a Signal that is removed leaves one small file, and comes back with the layer', () => {
      must(system.dpkg('-r', 'signal-desktop'));
      assert.deepEqual(fs.readdirSync(system.path(APP)), ['pqwrap-signal.json']);
      must(system.dpkg('-i', newer.deb));
      assert.equal(layerIn(system), 'installed');
    });

    test('uninstall frees a Signal that was stopped, and upgrades then leave it stock', async () => {
      const signal = await makeSignalDeb('9.1.0', (app) =>
        write(join(app, 'resources/app.asar'), 'new'),
      );
      assert.match(must(system.dpkg('-i', signal.deb)), /will not start/);
      must(system.sudo('pqwrap-signal', 'uninstall'));
      assertStock(system, signal);
      assert.ok(!fs.existsSync(launcherOf(system)));
      must(system.dpkg('-i', newer.deb));
      assertStock(system, newer);
    });

    test('a launcher that removal could not reach starts the restored Signal', () => {
      must(system.sudo('pqwrap-signal', 'install', '--passphrase-command', 'echo secret'));
      fs.renameSync(system.path(system.home), system.path('/unmounted'));
      must(system.dpkg('--purge', 'pqwrap'));
      fs.renameSync(system.path('/unmounted'), system.path(system.home));
      assertStock(system, newer);
      assert.equal(must(system.asUser(launcherOf(system), 'up')), '<up>');
    });
  });

  test('an install by 1.0 is taken over, upgraded and removed', { skip: release1.skip }, () => {
    const system = new System(USER);
    must(system.dpkg('-i', older.deb));
    // 1.0 needs a Node and its npm packages, which it borrows from an unpacked copy of ours.
    const old = system.path('/srv');
    execFileSync('dpkg-deb', ['--extract', ours, old]);
    const dist = join(old, 'usr/lib/pqwrap/node/node/dist');
    fs.rmSync(dist, { recursive: true });
    fs.cpSync(join(release1.folder, 'node/dist'), dist, { recursive: true });
    must(system.sudo('/srv/usr/bin/pqwrap-signal', 'install', '--no-passphrase', '--mode', 'seal'));
    assert.deepEqual(fs.readdirSync(menuOf(system)), ['signal-desktop.desktop']);

    assert.match(must(system.dpkg('-i', ours)), /put the layer into Signal 8\.27\.0/);
    fs.rmSync(old, { recursive: true });
    assert.match(fs.readFileSync(join(menuOf(system), 'mimeinfo.cache'), 'utf8'), /sgnl=signal/);
    must(system.dpkg('-i', newer.deb));
    const status = must(system.asUser('pqwrap-signal', 'status'));
    assert.match(status, /^version +8\.28\.0$[^]*^layer +installed$[^]*^mode +seal$/m);
    assert.doesNotMatch(status, /warning/);
    assert.equal(must(system.asUser(launcherOf(system), 'up')), '<up>');

    // An upgrade of our own package leaves the layer where it is.
    const hooked = snapshot(system.path(APP));
    must(system.dpkg('-i', ours));
    assert.deepEqual(snapshot(system.path(APP)), hooked);

    must(system.dpkg('-r', 'pqwrap'));
    assertStock(system, newer);
    const left = Object.keys(snapshot(system.home)).filter((path) =>
      fs.statSync(join(system.home, path)).isFile(),
    );
    assert.deepEqual(
      left.filter((path) => !path.startsWith('.local/share/pqwrap/')),
      [],
    );
  });
});
