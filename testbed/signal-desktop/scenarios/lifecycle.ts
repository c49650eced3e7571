// Desktop starting, quitting and dying with the layer in it.
import assert from 'node:assert/strict';
import { readFileSync, renameSync } from 'node:fs';

import { contains } from '../../beneath.ts';
import { openWithStolenHome } from '../driver/impostor.ts';
import type { Copy } from '../driver/wiretap.ts';
import type { Cast, Pair, Scenario } from './cast.ts';
import { deliver, sentTo } from './steps.ts';

/** Whether a copy of Bob's home opens `secret` from any of the recorded `copies`. */
async function thiefReads({ stage }: Cast, { bob }: Pair, copies: Copy[], secret: string) {
  const recorded = sentTo(copies, bob, bob.device.deviceId);
  assert.ok(recorded.length > 0);
  for (const copy of recorded) {
    if (contains(await openWithStolenHome(stage, bob, copy), secret)) return true;
  }
  return false;
}

const crash: Scenario = {
  name: 'crash',
  claim: 'a message opens again if Desktop dies between decrypting and storing it',
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    await cast.stage.settle();
    await bob.evaluate(({ ipcRenderer }) => {
      const { invoke } = ipcRenderer;
      ipcRenderer.invoke = (channel, ...args) => {
        if (args[0] === 'commitDecryptResult') process.kill(0, 'SIGKILL');
        return invoke(channel, ...args);
      };
    });
    const copies = cast.stage.wiretap.watch();
    const secret = cast.secret();
    const timestamp = await alice.send(bob.aci, secret);
    await bob.ended();
    assert.ok(await thiefReads(cast, { alice, bob }, copies(), secret), 'its key is not held');
    await bob.start();
    assert.equal((await bob.shown(timestamp)).body, secret);
    await deliver(bob, alice, cast.secret());
  },
};

const cleanQuit: Scenario = {
  name: 'clean-quit',
  claim: 'after a clean quit, the home holds no key for a message that Desktop has stored',
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    const copies = cast.stage.wiretap.watch();
    const secret = cast.secret();
    await deliver(alice, bob, secret);
    await bob.quit();
    assert.ok(!(await thiefReads(cast, { alice, bob }, copies(), secret)), 'its key is still held');
    await bob.start();
    await deliver(alice, bob, cast.secret());
  },
};

const cannotStart: Scenario = {
  name: 'cannot-start',
  claim: 'a layer that cannot start says why, Desktop quits cleanly, and no message is lost',
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    await bob.quit();
    const secret = cast.secret();
    const timestamp = await alice.send(bob.aci, secret);

    const elsewhere = `${bob.homeFolder}.away`;
    renameSync(bob.homeFolder, elsewhere);
    bob.launch();
    // The layer's last resort, ending the window's process, would give another status.
    assert.equal(await bob.ended(), 0);
    const log = readFileSync(bob.log, 'utf8');
    assert.match(log, /dialog: .*the pqwrap layer cannot start/);
    assert.doesNotMatch(log, /Response never received/, 'Desktop was kept waiting');

    renameSync(elsewhere, bob.homeFolder);
    await bob.start();
    assert.equal((await bob.shown(timestamp)).body, secret);
  },
};

export const lifecycle = [crash, cleanQuit, cannotStart];
