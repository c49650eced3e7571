// Tells whether a command line starts the app, itself or through scripts. It reads and never runs.
// A wrong yes costs only a check for the layer before some other program starts.
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, isAbsolute, join } from 'node:path';

import { list } from '../files.ts';
import type { App } from './app.ts';
import { LAUNCHER_HEADING } from './launcher.ts';
import { variable } from './user.ts';

const MAX_TEXT_BYTES = 256 * 1024;
// Scripts that call scripts: a user's own, a sandbox's, and the distribution's.
const MAX_DEPTH = 3;
const HOME_FOLDER = /(?<=^|[\s"'=])(~|\$HOME|\$\{HOME\}|%h)(?=\/)/g;
const SHELL_WORD = /"([^"\n]*)"|'([^'\n]*)'/g;
const SEPARATORS = /[\s;&|()<>`"'=,]+/;

/** Other programs' files may be unreadable or no files at all, which is no concern of ours. */
export function orNothing<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/** A small plain file's text, or else the empty string. */
export function readText(path: string): string {
  const found = orNothing(() => statSync(path));
  if (found?.isFile() !== true || found.size > MAX_TEXT_BYTES) return '';
  return orNothing(() => readFileSync(path, 'utf8')) ?? '';
}

/** By name. sudo hides the user's PATH, so the folders that a login puts on it come first. */
function programsOnPath(): Map<string, string> {
  const own = ['.local/bin', 'bin'].map((folder) => join(homedir(), folder));
  const folders = [...own, ...(variable('PATH') ?? '/usr/bin').split(':').filter(isAbsolute)];
  const programs = new Map<string, string>();
  for (const folder of folders.reverse()) {
    for (const name of orNothing(() => list(folder)) ?? []) programs.set(name, join(folder, name));
  }
  return programs;
}

/** The commands that start one app. It remembers the scripts that it has read. */
export class AppCommands {
  readonly #app: App;
  readonly #programs = programsOnPath();
  readonly #scripts = new Map<string, boolean>();

  constructor(app: App) {
    this.#app = app;
  }

  /** Whether this one word names the app's executable. */
  isExecutable(word: string): boolean {
    return this.#resolve(word) === this.#app.command[0];
  }

  /** Whether anything in a piece of shell code, or of a file like it, leads to the app. */
  areIn(code: string, depth = 0): boolean {
    const text = code.replace(/^\s*#.*/gm, '').replace(HOME_FOLDER, () => homedir());
    const { root, command } = this.#app;
    // This finds a path that a script puts together, or a name that it runs after a `cd`.
    const namesFolder = text
      .split(root)
      .slice(1)
      .some((after) => !/^([\w-]| Beta)/.test(after));
    if (namesFolder && text.includes(basename(command[0]))) return true;
    const quoted = [...text.matchAll(SHELL_WORD)].map(([, double, single]) => double ?? single);
    const words = new Set([text, ...quoted, ...text.split(SEPARATORS)]);
    return [...words].some((word) => this.#leadsToApp(word ?? '', depth));
  }

  #resolve(word: string): string | undefined {
    const path = isAbsolute(word) ? word : this.#programs.get(word);
    return path === undefined ? undefined : orNothing(() => realpathSync(path));
  }

  #leadsToApp(word: string, depth: number): boolean {
    const path = this.#resolve(word);
    if (path === this.#app.command[0]) return true;
    if (path === undefined || depth === MAX_DEPTH || /^\/(proc|sys|dev)\//.test(path)) return false;
    const key = `${depth} ${path}`;
    const starts = this.#scripts.get(key) ?? this.#scriptStartsApp(path, depth);
    this.#scripts.set(key, starts);
    return starts;
  }

  #scriptStartsApp(path: string, depth: number): boolean {
    const text = readText(path);
    const isScript = text.startsWith('#!') || path.endsWith('.sh');
    return isScript && !text.startsWith(LAUNCHER_HEADING) && this.areIn(text, depth + 1);
  }
}
