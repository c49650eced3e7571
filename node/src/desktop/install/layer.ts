// What goes into the app: a copy of this package, a record of it, and the hook that starts it.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

import type { App, Layer } from './app.ts';
import { Failure, Status } from '../failure.ts';
import { parseObject, sha256 } from '../files.ts';
import { ENTRY, HOOK_MARK, STOCK_ENTRY } from '../hook.ts';
import type { Wiring } from '../host/entry.ts';

const PACKAGE = join(import.meta.dirname, '../..');
const RECORD = 'install.json';
const INSTALLER = /^desktop\/(install\/|cli\.js$)/;
const SHARED_LIBRARY = /^lib[\w-]+\.so\.\d$/;

export interface InstallRecord {
  readonly format: 1;
  /** The version of pqwrap that the layer is a copy of. 1.0 did not record it. */
  readonly pqwrap?: string;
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

export function ownVersion(): string {
  return String(parseObject(readFileSync(join(PACKAGE, '../../package.json'))).version);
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
  const contents = JSON.stringify([digests(copied), ownVersion(), wiring, original]);
  const folder = `pqwrap-${sha256(contents).slice(0, 16)}`;
  const hook = Buffer.from(hookSource(folder, wiring));
  const files = new Map([...copied].map(([path, data]) => [join(folder, 'dist', path), data]));
  const record: InstallRecord = {
    format: 1,
    pqwrap: ownVersion(),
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

function newerLayer({ root }: App): Failure {
  return new Failure(Status.io, `a newer pqwrap put the layer into ${root}`, 'upgrade pqwrap');
}

/** The record of the app's layer. Nothing, if it has no layer or the record is damaged. */
export function installedRecord(app: App): InstallRecord | undefined {
  const folder = hookedFolder(app);
  if (folder === undefined) return undefined;
  const record = parseObject(app.read(join(folder, RECORD)));
  if (typeof record.format === 'number' && record.format > 1) throw newerLayer(app);
  const { format, settings, original, files } = record;
  if (format !== 1 || typeof settings !== 'string' || typeof original !== 'string') return;
  if (typeof files !== 'object' || files === null) return;
  const pqwrap = typeof record.pqwrap === 'string' ? record.pqwrap : undefined;
  return { format, pqwrap, settings, original, files: files as InstallRecord['files'] };
}

export function isIntact(app: App, record: InstallRecord): boolean {
  const matches = ([path, digest]: [string, string]) => sha256(app.read(path) ?? '') === digest;
  return app.read(STOCK_ENTRY) !== undefined && Object.entries(record.files).every(matches);
}

/** Negative for a layer that is older than this pqwrap, and positive for a newer one. */
export function compareWithOwn({ pqwrap }: InstallRecord): number {
  return pqwrap?.localeCompare(ownVersion(), 'en', { numeric: true }) ?? -1;
}

/** A newer layer may have migrated the home, which this pqwrap's layer could then not open. */
export function checkNotNewer(app: App): void {
  const record = installedRecord(app);
  if (record !== undefined && compareWithOwn(record) > 0) throw newerLayer(app);
}

/** Whether the app's layer is a copy of this very package, whatever its settings. */
export function hasOurCode(app: App): boolean {
  const folder = hookedFolder(app);
  if (folder === undefined) return false;
  return [...packageFiles()].every(([path, data]) =>
    app.read(join(folder, 'dist', path))?.equals(data),
  );
}
