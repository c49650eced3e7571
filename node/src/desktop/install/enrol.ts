// The user's side of an install: the home, the settings and the launcher. Never run as root on a
// user's behalf.
import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

import { Device } from '../../index.ts';
import { Failure, Status, codeOf } from '../failure.ts';
import type { Wiring } from '../host/entry.ts';
import { withPassphrase } from '../passphrase.ts';
import type { PassphraseSource, Settings } from '../settings.ts';
import { readSettings, writeSettings } from '../settings.ts';
import type { App } from './app.ts';
import { addLauncher } from './launcher.ts';
import { addMenuEntries } from './menu.ts';
import type { Choices } from './options.ts';
import { probe } from './probe.ts';
import { dataFolder, settingsPath, variable } from './user.ts';

const PASSPHRASE_HINT = 'give --passphrase-command COMMAND or --passphrase-file FILE';

function passphraseSource(choices: Choices, earlier: Settings | undefined): PassphraseSource {
  if (choices.passphrase !== undefined) return choices.passphrase;
  if (earlier === undefined) return { passphraseCommand: variable('PQWRAP_PASSPHRASE_COMMAND') };
  return { passphraseFile: earlier.passphraseFile, passphraseCommand: earlier.passphraseCommand };
}

/** What is not chosen anew stays as it was, so a bare `install` suffices after an upgrade. */
function settle(app: App, choices: Choices, earlier: Settings | undefined): Settings {
  const usualHome = resolve(variable('PQWRAP_HOME') ?? join(dataFolder(), 'pqwrap'));
  return {
    format: 1,
    app: app.root,
    home: choices.home ?? earlier?.home ?? usualHome,
    mode: choices.mode ?? earlier?.mode ?? 'session',
    ...passphraseSource(choices, earlier),
    timings: choices.timings === false ? undefined : (choices.timings ?? earlier?.timings),
  };
}

/** Proves that the home unlocks as the host will unlock it. False if there is no home. */
function unlocks(home: string, passphrase: Buffer | undefined): boolean {
  try {
    Device.load({ home, passphrase }).close();
    return true;
  } catch (error) {
    if (codeOf(error) === 'no_home') return false;
    if (codeOf(error) !== 'passphrase_required') throw error;
    throw new Failure(Status.io, `the home ${home} has a passphrase`, PASSPHRASE_HINT);
  }
}

function setUpHome(settings: Settings, choices: Choices): void {
  const { home } = settings;
  withPassphrase(settings, (passphrase) => {
    if (unlocks(home, passphrase)) return;
    if (passphrase === undefined && choices.passphrase === undefined) {
      const hint = `${PASSPHRASE_HINT}, or else --no-passphrase`;
      throw new Failure(Status.usage, `the new home ${home} needs a passphrase`, hint);
    }
    Device.create({ home, passphrase, name: choices.name }).close();
    process.stderr.write('pqwrap-signal: made a new identity\n');
  });
}

function checkAppendable(path: string): void {
  try {
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch {
    throw new Failure(Status.io, `cannot write timings to ${path}`);
  }
}

export function enrol(app: App, choices: Choices): Wiring {
  const replaced = probe(app);
  const path = settingsPath(app.root);
  const settings = settle(app, choices, readSettings(path));
  if (settings.timings !== undefined) checkAppendable(settings.timings);
  setUpHome(settings, choices);
  writeSettings(path, settings);
  addMenuEntries(app, addLauncher(app));
  return { settings: path, replaced };
}
