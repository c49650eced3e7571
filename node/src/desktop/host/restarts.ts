// Keeps Desktop from restarting itself into a Signal that has no layer.
//
// An upgrade replaces the app under the running Desktop, which at once offers to restart. The
// package's trigger puts the layer back only when the whole upgrade ends, and a restart does not
// pass through the launcher.
import { existsSync, readSync } from 'node:fs';
import { join } from 'node:path';

import { Failure, Status } from '../failure.ts';
import { withFile } from '../files.ts';
import { ENTRY, HOOK_MARK, LIBSIGNAL } from '../hook.ts';
import { CHANNELS, type Ipc } from './electron.ts';
import { tell } from './halt.ts';

/** What Electron adds to `process`. */
const electron = process as { resourcesPath?: string; noAsar?: boolean | undefined };

// An asar begins with four 32-bit numbers, and its index follows them. The second is the distance
// from its own end to the files, and the fourth is the length of the index.
const ASAR = { filesDistanceAt: 4, filesDistanceFrom: 8, indexLengthAt: 12, indexAt: 16 };

interface AsarEntry {
  files?: Partial<Record<string, AsarEntry>>;
  offset?: string;
  size?: number;
}

/** Electron's `fs` shows an archive as a folder, with the index that it had when it was opened. */
function onRealDisk<T>(look: () => T): T {
  const { noAsar } = electron;
  electron.noAsar = true;
  try {
    return look();
  } finally {
    electron.noAsar = noAsar;
  }
}

/** The text of one file in an open archive. The installer's asar package is not in the app. */
function readFromAsar(descriptor: number, path: string): string | undefined {
  const read = (position: number, length: number) => {
    const bytes = Buffer.alloc(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, position));
  };
  const sizes = read(0, ASAR.indexAt);
  const index = read(ASAR.indexAt, sizes.readUInt32LE(ASAR.indexLengthAt));
  let entry = JSON.parse(index.toString()) as AsarEntry | undefined;
  for (const name of path.split('/')) entry = entry?.files?.[name];
  if (entry?.offset === undefined || entry.size === undefined) return undefined;
  const filesAt = ASAR.filesDistanceFrom + sizes.readUInt32LE(ASAR.filesDistanceAt);
  return read(filesAt + Number(entry.offset), entry.size).toString();
}

/** An archive that is gone or cannot be understood counts as having none. */
function hasHook(archive: string): boolean {
  const readEntry = (file: number) => readFromAsar(file, `node_modules/${LIBSIGNAL}/${ENTRY}`);
  try {
    return HOOK_MARK.test(onRealDisk(() => withFile(archive, 'r', readEntry)) ?? '');
  } catch {
    return false;
  }
}

function refuse(outcome: string, remedy: string): Failure {
  const failure = new Failure(
    Status.policy,
    `${outcome}, since the version now on disk lacks the pqwrap layer and would send unprotected`,
    `${remedy} once the upgrade has finished; if that fails, run pqwrap-signal status`,
  );
  tell(failure);
  return failure;
}

/**
 * Lets Desktop restart only while its archive has the hook. A checkout has no archive, and is not
 * guarded. Nor is a Desktop that asks for a restart under another name.
 */
export function guardRestarts(ipc: Ipc): void {
  if (electron.resourcesPath === undefined) return;
  const archive = join(electron.resourcesPath, 'app.asar');
  if (!onRealDisk(() => existsSync(archive))) return;

  const [invoke, send] = [ipc.invoke.bind(ipc), ipc.send.bind(ipc)];
  ipc.invoke = (channel, ...args) =>
    channel === CHANNELS.startUpdate && !hasHook(archive)
      ? Promise.reject(refuse('Signal was not restarted', 'retry the update'))
      : invoke(channel, ...args);
  ipc.send = (channel, ...args) => {
    if (channel === CHANNELS.restart && !hasHook(archive)) {
      // Desktop does not expect to go on after this request, and may have deleted its data.
      refuse('Signal will quit instead of restarting', 'start it from the menu');
      send(CHANNELS.quit);
    } else {
      send(channel, ...args);
    }
  };
}
