// Leads the desktop's menu, its sgnl: links and autostart through the launcher. An entry in the
// user's folder hides the system's entry of the same name, and no upgrade touches it.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';

import * as files from '../files.ts';
import { type App, appId } from './app.ts';
import { configFolder, dataFolder, variable } from './user.ts';

const KEPT = '.pqwrap-original';
const WORD = /"(?:[^"\\]|\\.)*"|\S+/g;

const menuFolder = () => join(dataFolder(), 'applications');
const autostartFolder = () => join(configFolder(), 'autostart');
const mark = (root: string) => `# pqwrap-signal entry ${appId(root)}\n`;

/** A word of an Exec line is escaped twice: as an argument, and as a string. */
function quote(word: string): string {
  const argument = word.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%');
  return `"${argument.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}"`;
}

function unquote(word: string): string {
  const argument = word.replaceAll('\\\\', '\\').replaceAll('%%', '%');
  return word.startsWith('"') ? argument.slice(1, -1).replace(/\\(.)/g, '$1') : argument;
}

function leadsTo(command: string, executable: string): boolean {
  const paths = (variable('PATH') ?? '/usr/bin').split(':').map((bin) => resolve(bin, command));
  const found = paths.find((path) => existsSync(path));
  return found !== undefined && realpathSync(found) === executable;
}

function redirect(entry: string, executable: string, launcher: string): string {
  const swap = (word: string) => (leadsTo(unquote(word), executable) ? quote(launcher) : word);
  return entry.replace(/(?<=^Exec *=).*$/gm, (line) => line.replace(WORD, swap));
}

/** Other programs' entries may be unreadable, which is no concern of ours. */
function readEntry(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

function entriesIn(folder: string): string[] {
  return files.list(folder).filter((name) => name.endsWith('.desktop'));
}

function ourEntries(folder: string, root: string): string[] {
  const paths = entriesIn(folder).map((name) => join(folder, name));
  return paths.filter((path) => readEntry(path).startsWith(mark(root)));
}

/** Writes to `folder` a redirected copy of each entry in force that starts the app. */
function redirectAll(folder: string, fallbacks: string[], app: App, launcher: string): void {
  const seen = new Set<string>();
  for (const source of [folder, ...fallbacks]) {
    for (const name of entriesIn(source).filter((entry) => !seen.has(entry))) {
      seen.add(name);
      const entry = readEntry(join(source, name));
      const redirected = redirect(entry, app.command[0], launcher);
      if (redirected === entry) continue;
      const path = join(folder, name);
      if (source === folder) files.keep(path, path + KEPT);
      files.ensureFile(path, mark(app.root) + redirected, 0o644);
    }
  }
}

function newEntry(app: App, launcher: string): string {
  return `${mark(app.root)}[Desktop Entry]
Type=Application
Name=Signal (pqwrap)
Exec=${quote(launcher)} %U
Icon=signal-desktop
Categories=Network;InstantMessaging;
`;
}

export function addMenuEntries(app: App, launcher: string): void {
  const shared = (variable('XDG_DATA_DIRS') ?? '/usr/local/share:/usr/share').split(':');
  const systemFolders = shared.map((folder) => join(folder, 'applications'));
  redirectAll(menuFolder(), systemFolders, app, launcher);
  redirectAll(autostartFolder(), [], app, launcher);
  if (ourEntries(menuFolder(), app.root).length > 0) return;
  const path = join(menuFolder(), `pqwrap-signal-${appId(app.root)}.desktop`);
  files.ensureFile(path, newEntry(app, launcher), 0o644);
}

export function removeMenuEntries(root: string): void {
  for (const folder of [menuFolder(), autostartFolder()]) {
    for (const path of ourEntries(folder, root)) {
      if (existsSync(path + KEPT)) files.move(path + KEPT, path);
      else files.remove(path);
    }
  }
}
