// The Signal Desktop checkout, which is only ever read.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';

import { LIBSIGNAL } from '../stand-ins/libsignal.ts';

const NEEDED = [
  'ci.js',
  'app/main.main.js',
  'preload.bundle.js',
  `node_modules/${LIBSIGNAL}`,
  'node_modules/@signalapp/mock-server',
];

/** The real path of a built checkout. Throws if `folder` is none, and names what it lacks. */
export function findCheckout(folder: string): string {
  const missing = NEEDED.filter((path) => !existsSync(join(folder, path)));
  if (missing.length === 0) return realpathSync(folder);
  throw new Error(
    `${folder} is not a built Signal Desktop checkout: it lacks ${missing.join(', ')}`,
  );
}

/** The versions of Desktop and of its libsignal, by name. */
export function versionsOf(checkout: string): Record<string, string> {
  const version = (folder: string) => {
    const manifest = readFileSync(join(checkout, folder, 'package.json'), 'utf8');
    return (JSON.parse(manifest) as { version: string }).version;
  };
  return { 'Signal Desktop': version('.'), [LIBSIGNAL]: version(`node_modules/${LIBSIGNAL}`) };
}

/**
 * Makes `app` a folder that the installer takes for the checkout: Desktop's manifest, and a copy of
 * its libsignal. So every instance has a layer and settings of its own, and the checkout has none.
 */
export function makeAppFolder(checkout: string, app: string): void {
  const source = realpathSync(join(checkout, 'node_modules', LIBSIGNAL));
  const copy = join(app, 'node_modules', LIBSIGNAL);
  cpSync(join(checkout, 'package.json'), join(app, 'package.json'));
  const shared = ['prebuilds', 'node_modules'];
  cpSync(source, copy, { recursive: true, filter: (path) => !shared.includes(basename(path)) });
  symlinkSync(join(source, 'prebuilds'), join(copy, 'prebuilds'));

  // With npm and with pnpm, a package's dependencies are its siblings.
  const siblings = dirname(dirname(source));
  mkdirSync(join(app, 'node_modules'), { recursive: true });
  for (const name of readdirSync(siblings).filter((name) => name !== dirname(LIBSIGNAL))) {
    symlinkSync(join(siblings, name), join(app, 'node_modules', name));
  }
}
