// The two commands that change an app. Each checks all that it can before its first write.
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';

import { Failure, Status } from '../failure.ts';
import { ifPresent, remove } from '../files.ts';
import type { Wiring } from '../host/entry.ts';
import type { App } from './app.ts';
import { checkOriginal, checkWritable, lock, putLayer, restoreStock } from './change.ts';
import { removeLauncher } from './launcher.ts';
import { checkNotNewer, hasOurCode, installedRecord } from './layer.ts';
import { locate, locateIfKnown, rootOf } from './locate.ts';
import { removeMenuEntries } from './menu.ts';
import type { Choices } from './options.ts';
import { packagedFolders } from './packaged.ts';
import { enrolAs, tendLauncher } from './tasks.ts';
import { readIntent } from './upgrades.ts';
import { type User, actsFor, become, isRoot, lookAs } from './user.ts';
import { askWhoRunsSignal, onlyRootControls, settingsPath } from './user.ts';

/** Stays root only if nobody else can redirect what is written to these folders. */
function keepRootOnlyFor(folders: readonly string[], user: User | undefined): void {
  if (actsFor(user) && !folders.every((folder) => onlyRootControls(folder))) become(user);
}

/** Plain root must say whom an install is for, unless root's own earlier one tells. */
export function userToInstallFor(named: string, known: User | undefined): User | undefined {
  if (known !== undefined || !isRoot()) return known;
  return existsSync(settingsPath(locate(named).root)) ? undefined : askWhoRunsSignal();
}

async function enrolUser(app: App, choices: Choices, user: User | undefined): Promise<Wiring> {
  if (actsFor(user)) return enrolAs(user, app.root, choices);
  // Loaded late, so that `uninstall` works even where the addon does not.
  const { enrol } = await import('./enrol.ts');
  return enrol(app, choices);
}

/** Puts the layer into the app, for `user` if root runs this, and otherwise for the caller. */
export async function install(named: string, choices: Choices, user?: User): Promise<App> {
  const { root } = lookAs(user, () => locate(named));
  await lock(root);
  const app = lookAs(user, () => locate(root));
  keepRootOnlyFor(app.folders, user);
  app.checkBuild();
  checkNotNewer(app);
  const original = checkOriginal(app);
  // New settings for a layer that is in place need no right to change the app. Any other layer
  // must be replaceable before the home is opened, which may migrate it beyond that layer's reach.
  if (!hasOurCode(app)) checkWritable(app.folders);
  const wiring = await enrolUser(app, choices, user);
  // A question may have waited for hours, and a package manager does not heed the lock.
  if (checkOriginal(locate(root)) !== original) {
    throw new Failure(Status.io, `${root} was upgraded during the install`, 'run this again');
  }
  putLayer(app, wiring, original);
  return app;
}

function removeFromUser(root: string, user: User | undefined): void {
  become(user);
  removeMenuEntries(root);
  removeLauncher(root);
  remove(settingsPath(root));
}

/** The home stays: it is the user's identity. Returns the app's folder. */
export async function uninstall(named: string, user?: User): Promise<string> {
  const root = lookAs(user, () => ifPresent(() => rootOf(realpathSync(named))));
  if (root === undefined) {
    // Signal may have been removed first, which leaves the launcher behind.
    become(user);
    const gone = resolve(named);
    if (!existsSync(settingsPath(gone))) throw new Failure(Status.io, `cannot find ${named}`);
    removeFromUser(gone, user);
    return gone;
  }
  await lock(root);
  const app = lookAs(user, () => locateIfKnown(named));
  keepRootOnlyFor(app?.folders ?? packagedFolders(root), user);
  const settings = readIntent(root)?.settings ?? (app && installedRecord(app)?.settings);
  restoreStock(root, app);
  // The user whom the layer served may be another, whose launcher would now refuse to start Signal.
  if (isRoot() && settings !== undefined) {
    const owner = ifPresent(() => lstatSync(settings).uid);
    if (owner !== undefined && owner !== (user?.uid ?? 0)) tendLauncher('unguard', root, settings);
  }
  removeFromUser(root, user);
  return root;
}
