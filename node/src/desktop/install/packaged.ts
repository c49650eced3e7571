import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

import { codeOf } from '../failure.ts';
import * as files from '../files.ts';
import { ENTRY, LIBSIGNAL, STOCK_ENTRY } from '../hook.ts';
import type { App, Layer } from './app.ts';
import { LAYER_FOLDER, appId, identify, unknownLayout } from './app.ts';
import { Archive, isUnpacked } from './archive.ts';
import { checkFuses } from './fuses.ts';

export const ASAR = 'resources/app.asar';
const MODULE = `node_modules/${LIBSIGNAL}`;

/** Where libsignal's addon is, and the layer's beside it. */
export const MODULE_FOLDER = `${ASAR}.unpacked/${MODULE}`;

/** `App.folders`, which is known even if the app at `root` is gone or not understood. */
export function packagedFolders(root: string): string[] {
  return [dirname(join(root, ASAR)), join(root, MODULE_FOLDER), root];
}

/** `App.tidy`, likewise. */
export function tidyPackaged(root: string, inUse: string | undefined): void {
  const [asar, module] = [join(root, ASAR), join(root, MODULE_FOLDER)];
  for (const name of files.list(module)) {
    if (LAYER_FOLDER.test(name) && name !== inUse) files.remove(join(module, name));
  }
  // After an upgrade the kept archive is an older Signal, which must never come back.
  if (inUse === undefined) files.remove(asar + files.ORIGINAL);
  for (const path of [asar, asar + files.ORIGINAL]) files.remove(path + files.UNFINISHED);
}

function openArchive(root: string): Archive {
  try {
    return new Archive(join(root, ASAR));
  } catch (error) {
    if (codeOf(error) === 'EACCES') throw error;
    throw unknownLayout(root, `${ASAR} is not an asar archive`);
  }
}

/** An Electron executable with resources/app.asar beside it. */
export class PackagedApp implements App {
  readonly kind = 'packaged app';
  readonly root: string;
  readonly version: string;
  readonly command: App['command'];
  readonly folders: readonly string[];
  readonly #asar: string;
  readonly #kept: string;
  readonly #unpacked: string;
  #archive: Archive;

  constructor(root: string) {
    this.root = root;
    this.#asar = join(root, ASAR);
    this.#kept = this.#asar + files.ORIGINAL;
    this.#unpacked = `${this.#asar}.unpacked`;
    this.#archive = openArchive(root);
    const { name, version } = identify(root, files.parseObject(this.#archive.read('package.json')));
    this.version = version;
    this.command = [join(root, name)];
    this.folders = packagedFolders(root);
  }

  read(path: string): Buffer | undefined {
    return this.#archive.read(join(MODULE, path));
  }

  checkBuild(): void {
    const [executable] = this.command;
    if (!fs.existsSync(executable)) throw unknownLayout(this.root, `there is no ${executable}`);
    // Some packages put a script under the executable's name, and Electron beside it.
    for (const path of files.list(this.root).map((name) => join(this.root, name))) {
      if (path.startsWith(executable) && fs.statSync(path).isFile()) checkFuses(path);
    }
    if (!fs.lstatSync(this.#asar).isFile()) {
      throw unknownLayout(this.root, `${ASAR} is not a plain file`);
    }
    if (this.read(ENTRY) === undefined || !fs.existsSync(join(this.#unpacked, MODULE))) {
      throw unknownLayout(this.root, `its libsignal is not at ${MODULE}, with the addon unpacked`);
    }
  }

  withModules<T>(scratch: string, use: (folder: string) => T): T {
    const { dependencies } = files.parseObject(this.read('package.json'));
    // The app's lock keeps this name to one process, and the next run deletes what a kill left.
    const folder = join(scratch, `.pqwrap-signal-${appId(this.root)}`);
    files.remove(folder);
    fs.mkdirSync(folder, 0o700);
    try {
      // Without this, a package.json further up could claim libsignal's name for itself.
      fs.writeFileSync(join(folder, 'package.json'), '{}');
      for (const name of [LIBSIGNAL, ...Object.keys(dependencies ?? {})]) {
        this.#extract(`node_modules/${name}`, folder);
      }
      return use(folder);
    } finally {
      files.remove(folder);
    }
  }

  original(hooked: boolean): Buffer | undefined {
    return files.readIfPresent(hooked ? this.#kept : this.#asar);
  }

  put(layer: Layer, hooked: boolean): void {
    for (const [path, data] of layer.files) {
      if (isUnpacked(path)) files.ensureFile(join(this.#unpacked, MODULE, path), data, 0o644);
    }
    if (!hooked) files.keep(this.#asar, this.#kept);
    const stock = new Archive(this.#kept);
    const entry = stock.read(join(MODULE, ENTRY));
    if (entry === undefined) throw unknownLayout(this.root, 'it changed during the install');
    const added = [...layer.files, [STOCK_ENTRY, entry], [ENTRY, layer.hook]] as const;
    const bytes = stock.extendedBy(added.map(([path, data]) => [join(MODULE, path), data]));
    try {
      files.replaceFile(this.#asar, bytes, files.modeOf(this.#kept));
    } finally {
      this.#archive = openArchive(this.root);
    }
  }

  restore(): void {
    files.move(this.#kept, this.#asar);
    this.#archive = openArchive(this.root);
  }

  tidy(inUse: string | undefined): void {
    tidyPackaged(this.root, inUse);
  }

  /** Addons are linked, not copied, since the scratch folder may forbid running code. */
  #extract(module: string, folder: string): void {
    for (const { path, unpacked } of this.#archive.filesUnder(module)) {
      const target = join(folder, path);
      fs.mkdirSync(dirname(target), { recursive: true });
      if (unpacked && isUnpacked(path)) fs.symlinkSync(join(this.#unpacked, path), target);
      else fs.writeFileSync(target, this.#archive.read(path) ?? '');
    }
  }
}
