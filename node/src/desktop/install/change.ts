// The steps that write to an app. The command and the package's scripts share them.
import { once } from 'node:events';
import { accessSync, constants } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';

import { Failure, Status, codeOf } from '../failure.ts';
import { remove, removeEmptyFolders, sha256 } from '../files.ts';
import type { Wiring } from '../host/entry.ts';
import { type App, appId } from './app.ts';
import { buildLayer, holds, hookedFolder, installedRecord } from './layer.ts';
import { MODULE_FOLDER, tidyPackaged } from './packaged.ts';
import { intentPath, isStopped, readIntent, resume, writeIntent } from './upgrades.ts';

/** Holds a name in the kernel until this process ends, so a kill leaves no stale lock. */
export async function lock(root: string): Promise<void> {
  const holder = createServer((visitor) => visitor.destroy());
  try {
    await once(holder.listen(`\0pqwrap-signal-${appId(root)}`).unref(), 'listening');
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    throw new Failure(Status.io, `another pqwrap-signal is changing ${root}`, 'try again');
  }
}

function canWrite(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    return codeOf(error) === 'ENOENT';
  }
}

/** Whether this process could change an app that has these folders. */
export function isWritable(folders: readonly string[]): boolean {
  return folders.every(canWrite);
}

export function checkWritable(folders: readonly string[]): void {
  const closed = folders.find((folder) => !canWrite(folder));
  if (closed === undefined) return;
  const hint = 'use sudo, which helps if only root can write to that folder and those above it';
  throw new Failure(Status.io, `cannot write to ${closed}`, hint);
}

/** The digest of the stock file. A hooked app must still have the very one that it displaced. */
export function checkOriginal(app: App): string {
  const original = app.original(hookedFolder(app) !== undefined);
  const digest = original && sha256(original);
  if (digest !== undefined && digest === (installedRecord(app)?.original ?? digest)) return digest;
  throw new Failure(
    Status.io,
    `${app.root} has the layer, but the original that it replaced is missing or changed`,
    'install Signal afresh, or build it from a checkout without the layer',
  );
}

/** Leaves the app with this package's layer, and able to start. True if the layer was not there. */
export function putLayer(app: App, wiring: Wiring, original: string): boolean {
  const layer = buildLayer(wiring, original);
  const [executable] = app.command;
  const missing = !holds(app, layer);
  if (missing || isStopped(executable)) checkWritable(app.folders);
  if (app.kind === 'packaged app') writeIntent(app.root, wiring.settings, executable);
  try {
    if (missing) app.put(layer, hookedFolder(app) !== undefined);
  } finally {
    app.tidy(hookedFolder(app));
  }
  resume(executable);
  return missing;
}

/** Deletes what is left of the layer where Signal has been upgraded or removed. */
export function clearRemains(root: string): void {
  tidyPackaged(root, undefined);
  removeEmptyFolders(join(root, MODULE_FOLDER), root);
}

/**
 * Leaves nothing of ours at `root`. `app` is missing if Signal has been removed, or upgraded to a
 * layout that is not known. The intent goes last, so an interruption errs towards the layer.
 */
export function restoreStock(root: string, app: App | undefined): void {
  const intent = readIntent(root);
  if (intent !== undefined) checkWritable([root]);
  if (app !== undefined && hookedFolder(app) !== undefined) {
    checkOriginal(app);
    checkWritable(app.folders);
    app.restore();
  }
  if (app?.kind === 'source checkout') app.tidy(undefined);
  else clearRemains(root);
  if (intent !== undefined) resume(join(root, intent.program));
  remove(intentPath(root));
  removeEmptyFolders(root, dirname(root));
}
