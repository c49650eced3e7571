// The user's side of an install: the home, the settings and the launcher. Never run as root on a
// user's behalf.
import { accessSync, constants, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

import { Device } from '../../index.ts';
import { Failure, Status } from '../failure.ts';
import type { Wiring } from '../host/entry.ts';
import { withPassphrase } from '../passphrase.ts';
import type { PassphraseSource, Settings } from '../settings.ts';
import { readSettings, writeSettings } from '../settings.ts';
import type { App } from './app.ts';
import { addLauncher } from './launcher.ts';
import { addMenuEntries } from './menu.ts';
import type { Choices } from './options.ts';
import { probe } from './probe.ts';
import { askName, askPassphraseSource, tryHome } from './questions.ts';
import { onTerminal, say } from './terminal.ts';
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

/**
 * Proves that the home unlocks as the host will unlock it, or makes it. Throws a `Failure` only if
 * the passphrase is missing or wrong.
 */
function setUpHome(settings: Settings, choices: Choices): void {
  const { home } = settings;
  withPassphrase(settings, (passphrase) => {
    const found = tryHome(home, passphrase);
    if (found === 'opens') return;
    if (found !== 'no_home') {
      const cause = passphrase === undefined ? 'has a passphrase' : 'does not have that passphrase';
      throw new Failure(Status.io, `the home ${home} ${cause}`, PASSPHRASE_HINT);
    }
    if (passphrase === undefined && choices.passphrase === undefined) {
      const hint = `${PASSPHRASE_HINT}, or else --no-passphrase`;
      throw new Failure(Status.usage, `the new home ${home} needs a passphrase`, hint);
    }
    Device.create({ home, passphrase, name: choices.name }).close();
    say('made a new identity');
  });
}

/** Completes the choices with answers where they fall short, and returns what then works. */
function setUpHomeByAsking(app: App, given: Choices, earlier: Settings | undefined): Settings {
  const settings = settle(app, given, earlier);
  const name = given.name ?? (tryHome(settings.home) === 'no_home' ? askName() : undefined);
  try {
    setUpHome(settings, { ...given, name });
    return settings;
  } catch (error) {
    if (!(error instanceof Failure) || given.passphrase !== undefined) throw error;
    if ((settings.passphraseCommand ?? settings.passphraseFile) !== undefined) say(error.message);
  }
  const answered = { ...given, name, passphrase: askPassphraseSource(settings.home) };
  const revised = settle(app, answered, earlier);
  setUpHome(revised, answered);
  return revised;
}

function checkAppendable(path: string): void {
  try {
    accessSync(existsSync(path) ? path : dirname(path), constants.W_OK);
  } catch {
    throw new Failure(Status.io, `cannot write timings to ${path}`);
  }
}

/** Tries the layer on the app, and makes all that it needs in the user's folders. */
export function enrol(app: App, choices: Choices): Wiring {
  const replaced = probe(app, homedir());
  const path = settingsPath(app.root);
  const earlier = readSettings(path);
  let settings = settle(app, choices, earlier);
  if (settings.timings !== undefined) checkAppendable(settings.timings);
  if (onTerminal()) settings = setUpHomeByAsking(app, choices, earlier);
  else setUpHome(settings, choices);
  writeSettings(path, settings);
  addMenuEntries(app, addLauncher(app));
  return { settings: path, replaced };
}
