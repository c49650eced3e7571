// What goes into the app: a copy of this package, a record of it, and the hook that starts it.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

import { type App, ENTRY, type Layer, STOCK_ENTRY } from './app.ts';
import { Failure, Status } from '../failure.ts';
import { parseObject, sha256 } from '../files.ts';
import type { Wiring } from '../host/entry.ts';

const PACKAGE = join(import.meta.dirname, '../..');
const RECORD = 'install.json';
const HOOK_MARK = /^\/\/ pqwrap-signal (pqwrap-[0-9a-f]{16})\n/;
const INSTALLER = /^desktop\/(install\/|cli\.js$)/;
const SHARED_LIBRARY = /^lib[\w-]+\.so\.\d$/;

export interface InstallRecord {
  readonly format: 1;
  /** The user's settings file. */
  readonly settings: string;
  /** The SHA-256 of the file that `uninstall` puts back. */
  readonly original: string;
  /** The SHA-256 of every file that the hook loads, by its path in libsignal's folder. */
  readonly files: Readonly<Record<string, string>>;
}

/**
 * Only files that end in .node are left outside an asar, where the dynamic linker can see them.
 * So libfoo.so.3 becomes libfoo.node, in the addon's list of needed libraries too: the two names
 * are equally long. Then the layer also survives Desktop's own build of a hooked checkout.
 */
function renameLibrary(files: Map<string, Buffer>, name: string): void {
  const newName = name.replace(/\.so\.\d$/, '.node');
  for (const [path, addon] of files) {
    const at = path.endsWith('.node') ? addon.indexOf(`\0${name}\0`) : -1;
    if (at >= 0) addon.write(newName, at + 1);
  }
  files.set(newName, readFileSync(join(PACKAGE, name)));
}

function packageFiles(): Map<string, Buffer> {
  const paths = readdirSync(PACKAGE, { recursive: true, encoding: 'utf8' }).sort();
  const code = paths.filter((path) => /\.(js|node)$/.test(path) && !INSTALLER.test(path));
  const files = new Map<string, Buffer>(code.map((p) => [p, readFileSync(join(PACKAGE, p))]));
  for (const path of paths) if (SHARED_LIBRARY.test(path)) renameLibrary(files, path);
  return files;
}

function hookSource(folder: string, { settings, replaced }: Wiring): string {
  if (!replaced.every((name) => /^\w+$/.test(name))) {
    throw new Failure(Status.rejected, 'libsignal has an export whose name is not a plain word');
  }
  return `// pqwrap-signal ${folder}
// "pqwrap-signal uninstall" puts libsignal's own entry file back.
import * as stock from '../${STOCK_ENTRY}';
import { start } from '../${folder}/dist/desktop/host/entry.js';

export * from '../${STOCK_ENTRY}';
export const { ${replaced.join(', ')} } = start(stock, ${JSON.stringify({ settings, replaced })});
`;
}

function digests(files: Iterable<readonly [string, Buffer]>): Record<string, string> {
  return Object.fromEntries([...files].map(([path, data]) => [path, sha256(data)]));
}

export function buildLayer(wiring: Wiring, original: string): Layer {
  const copied = packageFiles();
  const contents = JSON.stringify([digests(copied), wiring, original]);
  const folder = `pqwrap-${sha256(contents).slice(0, 16)}`;
  const hook = Buffer.from(hookSource(folder, wiring));
  const files = new Map([...copied].map(([path, data]) => [join(folder, 'dist', path), data]));
  const record: InstallRecord = {
    format: 1,
    settings: wiring.settings,
    original,
    files: digests([...files, [ENTRY, hook]]),
  };
  files.set(join(folder, RECORD), Buffer.from(`${JSON.stringify(record, null, 2)}\n`));
  return { hook, files };
}

export function holds(app: App, layer: Layer): boolean {
  const expected = [...layer.files, [ENTRY, layer.hook]] as const;
  return expected.every(([path, data]) => app.read(path)?.equals(data));
}

/** The folder that the app's hook loads. A stock app has none. */
export function hookedFolder(app: App): string | undefined {
  return HOOK_MARK.exec(app.read(ENTRY)?.toString() ?? '')?.[1];
}

/** Nothing, if the record is lost or damaged. */
export function readRecord(app: App, folder: string): InstallRecord | undefined {
  const record = parseObject(app.read(join(folder, RECORD)));
  if (typeof record.format === 'number' && record.format > 1) {
    throw new Failure(Status.io, `a newer pqwrap put the layer into ${app.root}`, 'upgrade pqwrap');
  }
  const { format, settings, original, files } = record;
  if (format !== 1 || typeof settings !== 'string' || typeof original !== 'string') return;
  if (typeof files !== 'object' || files === null) return;
  return { format, settings, original, files: files as InstallRecord['files'] };
}

export function isIntact(app: App, record: InstallRecord): boolean {
  const matches = ([path, digest]: [string, string]) => sha256(app.read(path) ?? '') === digest;
  return app.read(STOCK_ENTRY) !== undefined && Object.entries(record.files).every(matches);
}
