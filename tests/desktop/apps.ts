// Apps laid out as Signal Desktop is, with the real libsignal in them and nothing else of Signal's.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { finished } from 'node:stream/promises';

import {
  createPackageWithOptions,
  extractFile,
  listPackage,
  statFile,
  uncacheAll,
} from '@electron/asar';

export const LIBSIGNAL = 'node_modules/@signalapp/libsignal-client';
export const PROJECT = join(import.meta.dirname, '../..');
const PNPM_STORE = 'node_modules/.pnpm/libsignal';

const scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'pqwrap-desktop-')));
fs.chmodSync(scratch, 0o755);
process.on('exit', () => fs.rmSync(scratch, { recursive: true }));

/** Its name would trip a script, a menu entry or a hook that failed to quote it. */
export function newFolder(): string {
  const folder = fs.mkdtempSync(join(scratch, `it's "a" $HOME 100% \`x\` `));
  fs.chmodSync(folder, 0o755);
  return folder;
}

/** For where such a name cannot go, as in a PATH or in /etc/passwd. */
export function newPlainFolder(): string {
  const folder = fs.mkdtempSync(join(scratch, 'plain-'));
  fs.chmodSync(folder, 0o755);
  return folder;
}

export function write(path: string, data: string | Buffer, mode = 0o644): string {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, data, { mode });
  return path;
}

/** Stands in for Electron: it prints its arguments, and carries fuses as Electron does. */
export function writeElectron(path: string, fuses = '\x01\x09010001011'): void {
  write(path, `#!/bin/sh\nprintf '<%s>' "$@"\n# dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX${fuses}\n`, 0o755);
}

function copyModule(name: string, to: string): void {
  const platform = `${process.platform}-${process.arch}`;
  fs.cpSync(join(PROJECT, 'node_modules', name), to, {
    recursive: true,
    dereference: true,
    filter: (path) =>
      !path.endsWith('.ts') && (!/prebuilds\/./.test(path) || path.includes(platform)),
  });
}

export interface Build {
  version?: string;
  /** The name under which this project has that libsignal. */
  libsignal?: string;
}

/** As pnpm leaves it: libsignal is behind a symbolic link, and its entry is a hard link. */
export function makeCheckout({ version = '8.27.0', libsignal }: Build = {}): string {
  const root = join(newFolder(), 'Signal-Desktop');
  const real = join(root, PNPM_STORE, LIBSIGNAL);
  const dependencies = { '@signalapp/libsignal-client': '0.100.0' };
  const manifest = { name: 'signal-desktop', version, main: 'bundles/main.js', dependencies };
  write(join(root, 'package.json'), JSON.stringify(manifest));
  write(join(root, manifest.main), "module.exports = require('@signalapp/libsignal-client');\n");
  writeElectron(join(root, 'node_modules/.bin/electron'));
  copyModule(libsignal ?? '@signalapp/libsignal-client', real);
  copyModule('node-gyp-build', join(root, PNPM_STORE, 'node_modules/node-gyp-build'));
  fs.linkSync(join(real, 'dist/index.js'), join(root, '../shared-entry.js'));
  fs.mkdirSync(dirname(join(root, LIBSIGNAL)));
  fs.symlinkSync(relative(dirname(join(root, LIBSIGNAL)), real), join(root, LIBSIGNAL));
  return root;
}

/** Desktop's build drops these from node_modules, but for libsignal's own addon. */
function survivesBuild(path: string): boolean {
  const dropped = /\/(build|test|examples?)\/|\.(ts|map)$/;
  return (
    !dropped.test(path) && (!path.includes('/prebuilds/') || path.includes('client/prebuilds'))
  );
}

/** Packs a checkout as Desktop's build does: flat, with every .node file left unpacked. */
export async function pack(checkout: string, root = join(newFolder(), 'Signal')): Promise<string> {
  const staged = fs.mkdtempSync(join(scratch, 'staged-'));
  const filter = (path: string) => survivesBuild(path.slice(checkout.length));
  for (const name of ['package.json', 'bundles']) {
    fs.cpSync(join(checkout, name), join(staged, name), { recursive: true });
  }
  for (const module of [LIBSIGNAL, 'node_modules/node-gyp-build']) {
    fs.cpSync(join(checkout, PNPM_STORE, module), join(staged, module), {
      recursive: true,
      filter,
    });
  }
  const asar = join(root, 'resources/app.asar');
  await finished(await createPackageWithOptions(staged, asar, { unpack: '*.node' }));
  fs.rmSync(staged, { recursive: true });
  writeElectron(join(root, 'signal-desktop'));
  return root;
}

let template: Promise<string> | undefined;

export async function makePackagedApp(): Promise<string> {
  const root = join(newFolder(), 'Signal');
  fs.cpSync(await (template ??= pack(makeCheckout())), root, { recursive: true });
  return root;
}

/**
 * The app's main file, for Node, which cannot read an asar. As in Electron, addons are loaded from
 * app.asar.unpacked, where the dynamic linker sees nothing that is in the archive.
 */
export function mainOf(root: string): string {
  const asar = join(root, 'resources/app.asar');
  if (!fs.existsSync(asar)) return join(root, 'bundles/main.js');
  const folder = fs.mkdtempSync(join(scratch, 'opened-'));
  uncacheAll();
  for (const path of listPackage(asar, { isPack: false }).map((name) => name.slice(1))) {
    const [entry, target] = [statFile(asar, path), join(folder, path)];
    if ('files' in entry) fs.mkdirSync(target);
    else if (entry.unpacked) fs.symlinkSync(join(`${asar}.unpacked`, path), target);
    else fs.writeFileSync(target, extractFile(asar, path));
  }
  return join(folder, 'bundles/main.js');
}

function describeEntry(path: string): string {
  const found = fs.lstatSync(path);
  const access = `${found.uid}:${found.gid} ${found.mode.toString(8)}`;
  if (found.isDirectory()) return access;
  if (found.isSymbolicLink()) return fs.readlinkSync(path);
  const digest = createHash('sha256').update(fs.readFileSync(path)).digest('hex');
  return `${access} ${found.mtimeMs} ${digest}`;
}

/** Every name under `root`, with its owner, mode, time and bytes. */
export function snapshot(root: string): Record<string, string> {
  const paths = fs.readdirSync(root, { recursive: true, encoding: 'utf8' });
  return Object.fromEntries(paths.map((path) => [path, describeEntry(join(root, path))]));
}
