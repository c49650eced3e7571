import { lstatSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { Failure, Status } from '../failure.ts';
import * as files from '../files.ts';
import { ENTRY, LIBSIGNAL, STOCK_ENTRY } from '../hook.ts';
import type { App, Layer } from './app.ts';
import { LAYER_FOLDER, identify, unknownLayout } from './app.ts';

/** A source tree, whose libsignal npm or pnpm has put into node_modules. */
export class Checkout implements App {
  readonly kind = 'source checkout';
  readonly root: string;
  readonly version: string;
  readonly command: App['command'];
  readonly folders: readonly string[];
  readonly #libsignal: string;
  readonly #wanted: string | undefined;

  constructor(root: string) {
    const manifest = files.parseObject(files.readIfPresent(join(root, 'package.json')));
    const link = join(root, 'node_modules', LIBSIGNAL);
    this.root = root;
    this.version = identify(root, manifest).version;
    this.command = [join(root, 'node_modules/.bin/electron'), root];
    this.#libsignal = files.ifPresent(() => realpathSync(link)) ?? link;
    this.#wanted = (manifest.dependencies as Record<string, string> | undefined)?.[LIBSIGNAL];
    this.folders = [this.#libsignal, dirname(this.#path(ENTRY))];
  }

  read(path: string): Buffer | undefined {
    return files.readIfPresent(this.#path(path));
  }

  checkBuild(): void {
    if (this.read(ENTRY) === undefined) {
      throw new Failure(
        Status.rejected,
        `${this.root} has no libsignal in node_modules, and asks for ${this.#wanted ?? 'none'}`,
        "install the checkout's dependencies first; a libsignal before 0.100 is too old",
      );
    }
    if (!realpathSync(this.#path(ENTRY)).startsWith(`${this.root}/`)) {
      throw unknownLayout(this.root, 'its libsignal is a link to a copy that others may share');
    }
    if (!lstatSync(this.#path(ENTRY)).isFile()) {
      throw unknownLayout(this.root, `libsignal's ${ENTRY} is not a plain file`);
    }
  }

  withModules<T>(_scratch: string, use: (folder: string) => T): T {
    return use(this.root);
  }

  original(hooked: boolean): Buffer | undefined {
    return this.read(hooked ? STOCK_ENTRY : ENTRY);
  }

  put(layer: Layer, hooked: boolean): void {
    for (const [path, data] of layer.files) files.ensureFile(this.#path(path), data, 0o644);
    if (!hooked) files.keep(this.#path(ENTRY), this.#path(STOCK_ENTRY));
    files.replaceFile(this.#path(ENTRY), layer.hook, 0o644);
  }

  restore(): void {
    files.move(this.#path(STOCK_ENTRY), this.#path(ENTRY));
  }

  tidy(inUse: string | undefined): void {
    const unused = [
      ...files.list(this.#libsignal).filter((name) => LAYER_FOLDER.test(name) && name !== inUse),
      ...(inUse === undefined ? [STOCK_ENTRY] : []),
      ENTRY + files.UNFINISHED,
      STOCK_ENTRY + files.UNFINISHED,
    ];
    for (const path of unused) files.remove(this.#path(path));
  }

  #path(inLibsignal: string): string {
    return join(this.#libsignal, inLibsignal);
  }
}
