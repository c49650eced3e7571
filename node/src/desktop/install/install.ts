// The two commands that change an app. Each checks all that it can before its first write.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';

import { Failure, Status, codeOf } from '../failure.ts';
import { remove, sha256 } from '../files.ts';
import type { Wiring } from '../host/entry.ts';
import { type App, appId } from './app.ts';
import { removeLauncher } from './launcher.ts';
import { buildLayer, holds, hookedFolder, readRecord } from './layer.ts';
import { locate } from './locate.ts';
import { removeMenuEntries } from './menu.ts';
import type { Choices } from './options.ts';
import { becomeUser, elevated, lookAsUser, onlyRootControls, settingsPath } from './user.ts';

export type ChildReply = { wiring: Wiring } | { failure: [number, string, string] };

/** Holds a name in the kernel until this process ends, so a kill leaves no stale lock. */
async function lock(root: string): Promise<void> {
  const holder = createServer((visitor) => visitor.destroy());
  try {
    await once(holder.listen(`\0pqwrap-signal-${appId(root)}`).unref(), 'listening');
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new Failure(Status.io, `another pqwrap-signal is changing ${root}`, 'try again');
  }
}

/** Finds and locks the app, and stays root only if nobody else can redirect what is written. */
async function acquire(named: string): Promise<App> {
  const { root } = lookAsUser(() => locate(named));
  await lock(root);
  const app = lookAsUser(() => locate(root));
  if (elevated() && !app.folders.every((folder) => onlyRootControls(folder))) becomeUser();
  return app;
}

function checkWritable(app: App): void {
  for (const folder of app.folders.filter((path) => existsSync(path))) {
    try {
      accessSync(folder, constants.W_OK);
    } catch {
      const hint = 'use sudo, which helps if only root can write to that folder and those above it';
      throw new Failure(Status.io, `cannot write to ${folder}`, hint);
    }
  }
}

/** The digest of the stock file. A hooked app must still have the very one that it displaced. */
function checkOriginal(app: App): string {
  const folder = hookedFolder(app);
  const original = app.original(folder !== undefined);
  const recorded = folder === undefined ? undefined : readRecord(app, folder)?.original;
  const digest = original && sha256(original);
  if (digest !== undefined && digest === (recorded ?? digest)) return digest;
  throw new Failure(
    Status.io,
    `${app.root} has the layer, but the original that it replaced is missing or changed`,
    'install Signal afresh, or build it from a checkout without the layer',
  );
}

function enrolInChild(app: App, choices: Choices): Wiring {
  const program = join(import.meta.dirname, 'enrol-child.js');
  const child = spawnSync(process.execPath, [program, JSON.stringify([app.root, choices])], {
    stdio: ['inherit', 'inherit', 'inherit', 'pipe'],
  });
  if (child.status !== 0) throw new Failure(Status.io, "could not set up the user's home");
  const reply = JSON.parse(String(child.output[3])) as ChildReply;
  if ('failure' in reply) throw new Failure(...reply.failure);
  return reply.wiring;
}

async function enrolUser(app: App, choices: Choices): Promise<Wiring> {
  if (elevated()) return enrolInChild(app, choices);
  // Loaded late, so that `uninstall` works even where the addon does not.
  const { enrol } = await import('./enrol.ts');
  return enrol(app, choices);
}

export async function install(named: string, choices: Choices): Promise<App> {
  const app = await acquire(named);
  app.checkBuild();
  const hooked = hookedFolder(app) !== undefined;
  const original = checkOriginal(app);
  // New settings for a layer that is in place need no right to change the app.
  if (!hooked) checkWritable(app);
  const layer = buildLayer(await enrolUser(app, choices), original);
  try {
    if (!holds(app, layer)) {
      checkWritable(app);
      app.put(layer, hooked);
    }
  } finally {
    app.tidy(hookedFolder(app));
  }
  return app;
}

function removeFromUser(root: string): void {
  becomeUser();
  removeMenuEntries(root);
  removeLauncher(root);
  remove(settingsPath(root));
}

/** The home stays: it is the user's identity. Returns the app's folder. */
export async function uninstall(named: string): Promise<string> {
  if (!lookAsUser(() => existsSync(named))) {
    // Signal may have been removed first, which leaves the launcher behind.
    becomeUser();
    const root = resolve(named);
    if (!existsSync(settingsPath(root))) throw new Failure(Status.io, `cannot find ${named}`);
    removeFromUser(root);
    return root;
  }
  const app = await acquire(named);
  if (hookedFolder(app) !== undefined) {
    checkOriginal(app);
    checkWritable(app);
    app.restore();
  }
  app.tidy(undefined);
  removeFromUser(app.root);
  return app.root;
}
