// Leads the menu, sgnl: links, autostart and icons through the launcher, and names what it cannot.
// An entry in the user's folder hides the system's entry of the same name, and no upgrade touches it.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import * as files from '../files.ts';
import { type App, appId } from './app.ts';
import { AppCommands, orNothing, readText } from './commands.ts';
import { GUARD_OPTION } from './launcher.ts';
import { warn } from './terminal.ts';
import { configFolder, dataFolder, variable } from './user.ts';

const MARK = '# pqwrap-signal entry ';
// Inside quotes, an escape is itself escaped. Files that were written by hand often forget that.
const WORD = /"(?:[^"\\]|\\{4}|\\{2}[^\\]|\\[^\\])*"|\S+/g;
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}_@+:,./-]+$/u;
const EXEC_VALUE = /(?<=^Exec *= *)\S.*$/gm;

/** A folder of the user's that holds desktop entries. */
interface Place {
  readonly folder: string;
  /** The system's folders, whose entries count unless `folder` has one of the same name. */
  readonly fallbacks?: readonly string[];
}

const menuFolder = () => join(dataFolder(), 'applications');
const mark = (root: string) => `${MARK}${appId(root)}\n`;

function systemFolders(name: string, usual: string, within: string): string[] {
  const bases = (variable(name) ?? usual).split(':').filter(isAbsolute);
  return bases.map((base) => join(base, within));
}

/** Its name depends on the user's language. */
function desktopFolder(): string {
  const names = readText(join(configFolder(), 'user-dirs.dirs'));
  const named = /^XDG_DESKTOP_DIR="(.*)"/m.exec(names)?.[1] ?? '$HOME/Desktop';
  return named.replace(/^\$HOME/, () => homedir());
}

function pathsIn(folder: string): string[] {
  return (orNothing(() => files.list(folder)) ?? []).map((name) => join(folder, name));
}

function places(): Place[] {
  const [config, data] = [configFolder(), dataFolder()];
  // These panels keep copies of their own. Others refer to the menu's entries.
  const panels = [
    ...pathsIn(join(config, 'xfce4/panel')),
    join(config, 'mate/panel2.d/default/launchers'),
    join(data, 'plasma_icons'),
  ];
  const menus = systemFolders('XDG_DATA_DIRS', '/usr/local/share:/usr/share', 'applications');
  const autostarts = systemFolders('XDG_CONFIG_DIRS', '/etc/xdg', 'autostart');
  return [
    { folder: menuFolder(), fallbacks: menus },
    { folder: join(config, 'autostart'), fallbacks: autostarts },
    ...[desktopFolder(), ...panels].map((folder) => ({ folder })),
  ];
}

/** Files that start programs, in formats that are their owner's to edit. */
function startupFiles(): string[] {
  const inConfig = (path: string) => join(configFolder(), path);
  return [
    ...['systemd/user', 'autostart-scripts'].map(inConfig).flatMap(pathsIn),
    ...['i3/config', 'sway/config', 'hypr/hyprland.conf', 'openbox/autostart'].map(inConfig),
    ...['.xprofile', '.xsession', '.xinitrc'].map((name) => join(homedir(), name)),
    ...pathsIn(desktopFolder()).filter((path) => readText(path).startsWith('#!')),
  ];
}

/** Names relative to `folder`. Only a menu has entries in subfolders. */
function entriesIn(folder: string): string[] {
  const recursive = basename(folder) === 'applications';
  const names = orNothing(() => readdirSync(folder, { recursive, encoding: 'utf8' }));
  const found = names ?? pathsIn(folder).map((path) => basename(path));
  return found.filter((name) => name.endsWith('.desktop')).sort();
}

/** For each name, the entry that counts. */
function entriesInForce({ folder, fallbacks = [] }: Place): Map<string, string> {
  const sources = [folder, ...fallbacks].reverse();
  return new Map(
    sources.flatMap((from) => entriesIn(from).map((name) => [name, join(from, name)])),
  );
}

/** Hidden where any file would show as an icon. */
function keptPath({ fallbacks }: Place, path: string): string {
  return (fallbacks ? path : join(dirname(path), `.${basename(path)}`)) + files.ORIGINAL;
}

/** A word of an Exec line is escaped twice: as an argument, and as a string. */
function quote(word: string): string {
  const argument = word.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%');
  return `"${argument.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}"`;
}

/** xdg-open, where it knows no desktop, takes the first word's quotes for part of the name. */
function execWord(word: string): string {
  return PLAIN_WORD.test(word) ? word : quote(word);
}

/** Release 1.0 quoted the launcher's path even where it was plain. */
function withoutNeedlessQuotes(entry: string, launcher: string): string {
  const rewrite = (word: string) => (word === quote(launcher) ? execWord(launcher) : word);
  return entry.replace(EXEC_VALUE, (line) => line.replace(WORD, rewrite));
}

function unquote(word: string): string {
  const argument = word.replaceAll('\\\\', '\\').replaceAll('%%', '%');
  return word.startsWith('"') ? argument.slice(1, -1).replace(/\\(.)/g, '$1') : argument;
}

/** The launcher takes the executable's place, or goes before a command that leads to it. */
function guardCommand(line: string, commands: AppCommands, launcher: string): string {
  const words: string[] = line.match(WORD) ?? [];
  const [program = ''] = words;
  const guard = execWord(launcher);
  if (words.includes(guard) || line.includes(quote(launcher))) return line;
  if (commands.isExecutable(unquote(program))) return guard + line.slice(program.length);
  const indirect = [...words.map(unquote), line].some((code) => commands.areIn(code));
  return indirect ? `${guard} ${GUARD_OPTION} ${line}` : line;
}

function guarded(entry: string, commands: AppCommands, launcher: string): string {
  return entry.replace(EXEC_VALUE, (line) => guardCommand(line, commands, launcher));
}

function guardPlace(place: Place, root: string, commands: AppCommands, launcher: string): void {
  for (const [name, source] of entriesInForce(place)) {
    const entry = readText(source);
    const ours = entry.startsWith(mark(root));
    const current = ours ? withoutNeedlessQuotes(entry, launcher) : entry;
    const changed = guarded(current, commands, launcher);
    // An entry that is guarded for another app has room for only one original.
    if (changed === entry || (entry.startsWith(MARK) && !ours)) continue;
    const path = join(place.folder, name);
    // What cannot be written stays as it is, and `findUnguarded` names it.
    orNothing(() => {
      // An icon starts only if it is executable.
      const mode = 0o644 | (files.modeOf(source) & 0o111);
      if (source === path && !ours) files.keep(path, keptPath(place, path));
      files.ensureFile(path, ours ? changed : mark(root) + changed, mode);
    });
  }
}

/** A link to an entry of ours is the user's own. */
function ourEntries(folder: string, root: string): string[] {
  const paths = entriesIn(folder).map((name) => join(folder, name));
  return paths.filter((path) => readText(path).startsWith(mark(root)) && lstatSync(path).isFile());
}

export function hasMenuEntries(root: string): boolean {
  return ourEntries(menuFolder(), root).length > 0;
}

function newEntry(app: App, launcher: string): string {
  return `${mark(app.root)}[Desktop Entry]
Type=Application
Name=Signal (pqwrap)
Exec=${execWord(launcher)} %U
Icon=signal-desktop
Categories=Network;InstantMessaging;
`;
}

/**
 * GIO finds the handler of a link in each folder's mimeinfo.cache, and drops the system's word on
 * an entry that the user's folder hides. So our copy handles no sgnl: link until it is listed here.
 */
function updateMimeCache(): void {
  const folder = menuFolder();
  const entries = entriesIn(folder).map((name) => readText(join(folder, name)));
  if (!entries.some((entry) => /^MimeType *=/m.test(entry))) {
    files.remove(join(folder, 'mimeinfo.cache'));
    return;
  }
  const env = { ...process.env, PATH: `${variable('PATH') ?? '/bin'}:/usr/bin` };
  if (spawnSync('update-desktop-database', [folder], { env, stdio: 'ignore' }).status === 0) return;
  warn('sgnl: and signalcaptcha: links may not open Signal, since update-desktop-database failed');
  warn('install desktop-file-utils, and run this again');
}

export function addMenuEntries(app: App, launcher: string): void {
  const commands = new AppCommands(app);
  for (const place of places()) guardPlace(place, app.root, commands, launcher);
  if (!hasMenuEntries(app.root)) {
    const path = join(menuFolder(), `pqwrap-signal-${appId(app.root)}.desktop`);
    files.ensureFile(path, newEntry(app, launcher), 0o644);
  }
  updateMimeCache();
}

export function removeMenuEntries(root: string): void {
  const changesMenu = hasMenuEntries(root);
  for (const place of places()) {
    for (const path of ourEntries(place.folder, root)) {
      const kept = keptPath(place, path);
      if (existsSync(kept)) files.move(kept, path);
      else files.remove(path);
    }
  }
  if (changesMenu) updateMimeCache();
}

/** The entry itself, or the one that it is a link to, as KDE makes for an icon. */
function followLink(entry: string): string {
  const target = /^URL(?:\[\$e\])? *= *(.*\.desktop)$/m.exec(entry)?.[1];
  if (target === undefined) return entry;
  return readText(orNothing(() => fileURLToPath(new URL(target, 'file:///'))) ?? '');
}

/** The user's entries and start-up files that would start the app with no check for the layer. */
export function findUnguarded(app: App, launcher: string): string[] {
  const commands = new AppCommands(app);
  const entries = places().flatMap((place) => [...entriesInForce(place).values()]);
  const isUnguarded = (entry: string) => guarded(entry, commands, launcher) !== entry;
  const scripts = startupFiles().filter((path) => !path.endsWith('.desktop'));
  return [
    ...entries.filter((path) => isUnguarded(followLink(readText(path)))),
    ...scripts.filter((path) => commands.areIn(readText(path))),
  ];
}
