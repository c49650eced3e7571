// The program behind the Debian package's maintainer scripts: `dpkg.js keep` once pqwrap or Signal
// has been installed, upgraded or removed, and `dpkg.js remove` before pqwrap goes.
//
// It runs as root with nobody there. It acts only on what root wrote into the app, opens no file
// of a user's, and runs Signal's code only after checking that all of it is root's.
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { join } from 'node:path';

import { Failure, Status, asFailure, shellQuote } from '../failure.ts';
import { list } from '../files.ts';
import type { App } from './app.ts';
import { checkOriginal, clearRemains, lock, putLayer, restoreStock } from './change.ts';
import { checkNotNewer, hookedFolder, installedRecord } from './layer.ts';
import { DEB_PLACES, locate, locateIfKnown, onceHadLayer } from './locate.ts';
import { ASAR, packagedFolders } from './packaged.ts';
import { probeApart, tendLauncher } from './tasks.ts';
import { fail, say, surviveLostOutput, warn } from './terminal.ts';
import { type Intent, forgetOldExecutable, readIntent, stop, writeIntent } from './upgrades.ts';
import { findNotRoots, isRoot, onlyRootControls, variable } from './user.ts';

// dpkg sets DPKG_ROOT when it installs into another root without changing to it.
const DPKG_ROOT = variable('DPKG_ROOT') ?? '';
/** Where Signal's libsignal is unpacked to be tried. The package ships it, as root's alone. */
const SCRATCH = `${DPKG_ROOT}/var/cache/pqwrap`;

function command(name: 'install' | 'uninstall', root: string): string {
  const app = root.endsWith(DEB_PLACES[0]) ? '' : ` ${shellQuote(root)}`;
  return `sudo pqwrap-signal ${name}${app}`;
}

/** Whether it is safe to write under `root`. Says so if it is not. */
function mayChange(root: string): boolean {
  if (!isRoot() || packagedFolders(root).every((folder) => onlyRootControls(folder))) return true;
  warn(`others than root can change ${root}, so this package leaves it alone`);
  warn('an upgrade of Signal removes its layer; its owner must then run pqwrap-signal install');
  return false;
}

/** 1.0 wrote no intent, but while its layer is in place, the layer's own record will do. */
function findIntent(root: string): Intent | undefined {
  if (readIntent(root) === undefined) {
    const app = locateIfKnown(root);
    const record = app && installedRecord(app);
    if (app && record) writeIntent(root, record.settings, app.command[0]);
  }
  return readIntent(root);
}

async function renewLayer(root: string, { settings }: Intent): Promise<void> {
  await lock(root);
  const foreign = isRoot() ? findNotRoots(join(root, 'resources')) : undefined;
  if (foreign !== undefined) throw new Failure(Status.rejected, `${foreign} is not root's alone`);
  const app = locate(root);
  app.checkBuild();
  checkNotNewer(app);
  if (putLayer(app, { settings, replaced: probeApart(root, SCRATCH) }, checkOriginal(app))) {
    say(`put the layer into Signal ${app.version}; if Signal is running, quit and start it again`);
  }
}

/** What dpkg leaves of a removed Signal is ours, and has neither an archive nor a program. */
function isRemoved(root: string): boolean {
  const isProgram = (name: string) => {
    const found = lstatSync(join(root, name));
    return !found.isDirectory() && (found.mode & 0o100) !== 0;
  };
  return !existsSync(join(root, ASAR)) && !list(root).some(isProgram);
}

function stopSignal(root: string, app: App | undefined, intent: Intent, cause: string): void {
  const refusal = `This Signal cannot take the pqwrap layer: ${cause}.`;
  const remedy = `Upgrade pqwrap, or use Signal without it: ${command('uninstall', root)}`;
  const stopped = 'It would send your messages unprotected, so it will not start.';
  warn(refusal);
  try {
    const named = app?.command[0];
    const executable = named && existsSync(named) ? named : join(root, intent.program);
    writeIntent(root, intent.settings, executable);
    stop(executable, [refusal, stopped, remedy]);
  } catch (error) {
    const danger = 'Signal could not be stopped, and may start UNPROTECTED';
    throw new Failure(Status.io, `${danger}: ${asFailure(error).message}`, remedy);
  }
  warn(stopped);
  warn(remedy);
}

/** Leaves Signal with a layer, or stopped. Throws only if it can do neither. */
async function keep(root: string): Promise<void> {
  const intent = findIntent(root);
  if (intent === undefined) {
    warn(`an earlier upgrade took the layer out of ${root}; run: ${command('install', root)}`);
    return;
  }
  forgetOldExecutable(join(root, intent.program));
  if (isRemoved(root)) {
    // The intent stays, in case Signal comes back.
    clearRemains(root);
    return;
  }
  try {
    await renewLayer(root, intent);
  } catch (error) {
    const { message } = asFailure(error);
    const app = locateIfKnown(root);
    if (app && hookedFolder(app) !== undefined) warn(`Signal keeps its present layer: ${message}`);
    else stopSignal(root, app, intent, message);
    return;
  }
  tendLauncher('guard', root, intent.settings);
}

async function remove(root: string): Promise<void> {
  await lock(root);
  const settings = findIntent(root)?.settings;
  restoreStock(root, locateIfKnown(root));
  say(`took the layer out of ${root}; your keys stay in your home`);
  if (settings !== undefined) tendLauncher('unguard', root, settings);
}

async function visit(root: string, removing: boolean): Promise<void> {
  if (!onceHadLayer(root)) {
    if (!removing) say(`to put the layer into Signal, run: ${command('install', root)}`);
  } else if (mayChange(root)) {
    await (removing ? remove(root) : keep(root));
  }
}

surviveLostOutput();
const places = DEB_PLACES.map((path) => DPKG_ROOT + path);
for (const place of places.filter((path) => existsSync(path))) {
  await visit(realpathSync(place), process.argv[2] === 'remove').catch(fail);
}
