// From what the user named to the app, or to the reason why it cannot take the layer.
import { existsSync, readSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

import { Failure, Status } from '../failure.ts';
import { ORIGINAL, list, withFile } from '../files.ts';
import { type App, unknownLayout } from './app.ts';
import { Checkout } from './checkout.ts';
import { integrityEnforced } from './fuses.ts';
import { ASAR, PackagedApp } from './packaged.ts';
import { intentPath } from './upgrades.ts';

/** Where Signal's own Debian packages put it: the release, and the beta. */
export const DEB_PLACES = ['/opt/Signal', '/opt/Signal Beta'] as const;

// Those that are refused are listed too, so that their users learn why.
const USUAL_PLACES = [
  ...DEB_PLACES,
  '/usr/lib/signal-desktop',
  '/usr/lib64/signal-desktop',
  '/var/lib/flatpak/app/org.signal.Signal',
  join(homedir(), '.local/share/flatpak/app/org.signal.Signal'),
  '/snap/signal-desktop',
];

function ancestry(path: string): string[] {
  return path === '/' ? [] : [path, ...ancestry(dirname(path))];
}

function hasAppImageMagic(path: string): boolean {
  if (!statSync(path).isFile()) return false;
  const magic = Buffer.alloc(2);
  withFile(path, 'r', (descriptor) => readSync(descriptor, magic, 0, magic.length, 8));
  return magic.toString() === 'AI';
}

/** The kind of read-only image that `path` is, or is part of. */
function imageFormat(path: string): string | undefined {
  const inside = (...marks: string[]) =>
    ancestry(path).some((folder) => marks.every((mark) => existsSync(join(folder, mark))));
  if (/\/flatpak\/(app|exports)\/|\.flatpak$/.test(path) || inside('metadata', 'files', 'export')) {
    return 'a Flatpak';
  }
  if (/^(\/var\/lib\/snapd)?\/snap\/|\.snap$/.test(path) || inside('meta/snap.yaml')) {
    return 'a Snap';
  }
  if (/\.appimage$/i.test(path) || hasAppImageMagic(path) || inside('AppRun')) return 'an AppImage';
  return undefined;
}

function refuseImage(path: string): void {
  const format = imageFormat(path);
  if (format === undefined) return;
  throw new Failure(
    Status.rejected,
    `${path} is ${format}, whose files cannot be changed`,
    "use Signal's .deb package, or a source checkout",
  );
}

/** The app's folder, given that, its executable, its resources folder or its archive. */
export function rootOf(path: string): string {
  const folder = statSync(path).isDirectory() ? path : dirname(path);
  return basename(folder) === 'resources' ? dirname(folder) : folder;
}

function isForMacOrWindows(root: string): boolean {
  const inBundle = ancestry(root).some((folder) => existsSync(join(folder, 'Contents/Info.plist')));
  return inBundle || list(root).some((name) => /^Signal.*\.exe$/.test(name));
}

export function usualPlace(): string {
  const found = USUAL_PLACES.find((place) => existsSync(place));
  if (found !== undefined) return found;
  throw new Failure(Status.usage, 'found no Signal Desktop', 'name its folder after the command');
}

/** Whether an install into a packaged app has left its traces at `root`. */
export function onceHadLayer(root: string): boolean {
  return existsSync(intentPath(root)) || existsSync(join(root, ASAR + ORIGINAL));
}

/** Only reads. */
export function locate(named: string): App {
  if (!existsSync(named)) throw new Failure(Status.io, `cannot find ${named}`);
  const path = realpathSync(named);
  // A Snap's command is a link that leads out of the Snap.
  for (const form of [resolve(named), path]) refuseImage(form);
  const root = rootOf(path);
  if (isForMacOrWindows(root)) throw integrityEnforced(root);
  if (existsSync(join(root, ASAR))) return new PackagedApp(root);
  if (existsSync(join(root, 'package.json'))) return new Checkout(root);
  if (onceHadLayer(root)) {
    const hint = 'install Signal again, or clear up with pqwrap-signal uninstall';
    throw new Failure(Status.rejected, `${root} no longer has ${ASAR}`, hint);
  }
  throw unknownLayout(root, `it has neither ${ASAR} nor package.json`);
}

/** Nothing, where an app that had the layer has since been removed, or changed past recognition. */
export function locateIfKnown(named: string): App | undefined {
  try {
    return locate(named);
  } catch (error) {
    const refused = error instanceof Failure && error.status === Status.rejected;
    if (refused && onceHadLayer(rootOf(realpathSync(named)))) return undefined;
    throw error;
  }
}
