import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { Failure, Status, asFailure } from '../failure.ts';
import { type Mode, type PassphraseSource, isMode } from '../settings.ts';

export const USAGE = `Puts the pqwrap layer into Signal Desktop on Linux.

usage: pqwrap-signal install [APP] [OPTION...]
       pqwrap-signal status [APP] [--json]
       pqwrap-signal uninstall [APP]

APP is a packaged app (by default /opt/Signal or the like) or a source checkout.

Options of install. What is left out stays as the last install set it, and on a
terminal, install asks for what it still lacks.
  --home DIR                    by default PQWRAP_HOME, else the XDG data folder
  --name NAME                   the name on your card, if the home is new
  --passphrase-command COMMAND  prints the home's passphrase whenever Signal starts
  --passphrase-file FILE        holds it, on the first line
  --no-passphrase               the home has none
  --mode session|seal           seal is the study's construction, and authenticates nobody
  --timings FILE                log the sizes and times of messages
  --no-timings                  stop that

For root, with any command:
  --user NAME                   who runs Signal, unless sudo, doas or pkexec tells

Exit status: 0 done, 1 app refused, 2 usage, 3 I/O or store, 4 the layer is not in place.
`;

/** What the user asked of `install`. Paths are absolute, since Signal starts elsewhere. */
export interface Choices {
  readonly home?: string;
  readonly name?: string;
  readonly passphrase?: PassphraseSource;
  readonly mode?: Mode;
  readonly timings?: string | false;
}

/** The app that a command is about, and the user whom root names for it. */
export interface Target {
  readonly app?: string;
  readonly user?: string;
}

export type Request =
  | { command: 'help' }
  | { command: 'version' }
  | { command: 'install'; target: Target; choices: Choices }
  | { command: 'status'; target: Target; json: boolean }
  | { command: 'uninstall'; target: Target };

const INSTALL_OPTIONS = {
  home: { type: 'string' },
  name: { type: 'string' },
  'passphrase-command': { type: 'string' },
  'passphrase-file': { type: 'string' },
  'no-passphrase': { type: 'boolean' },
  mode: { type: 'string' },
  timings: { type: 'string' },
  'no-timings': { type: 'boolean' },
} as const;

const OPTIONS = {
  ...INSTALL_OPTIONS,
  user: { type: 'string' },
  json: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const ALLOWED = {
  install: [...Object.keys(INSTALL_OPTIONS), 'user'],
  status: ['json', 'user'],
  uninstall: ['user'],
};

type Values = ReturnType<typeof split>['values'];

function misuse(message: string): Failure {
  return new Failure(Status.usage, message, 'see pqwrap-signal --help');
}

function split(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    const sentence = asFailure(error).message.replace(/\.\s.*/s, '');
    throw misuse(sentence.charAt(0).toLowerCase() + sentence.slice(1));
  }
}

/** Whether one of the options was given. */
function atMostOne(values: Values, ...names: (keyof Values)[]): boolean {
  const given = names.filter((name) => name in values).map((name) => `--${name}`);
  if (given.length > 1) throw misuse(`${given.join(' and ')} exclude each other`);
  return given.length === 1;
}

function choicesOf(values: Values): Choices {
  const { home, name, mode, timings } = values;
  if (mode !== undefined && !isMode(mode)) throw misuse('--mode must be session or seal');
  atMostOne(values, 'timings', 'no-timings');
  const absolute = (path?: string) => path && resolve(path);
  const source = {
    passphraseFile: absolute(values['passphrase-file']),
    passphraseCommand: values['passphrase-command'],
  };
  const chosen = atMostOne(values, 'passphrase-command', 'passphrase-file', 'no-passphrase');
  return {
    home: absolute(home),
    name,
    passphrase: chosen ? source : undefined,
    mode,
    timings: values['no-timings'] ? false : absolute(timings),
  };
}

export function parseRequest(args: string[]): Request {
  const { values, positionals } = split(args);
  const [command, app, ...more] = positionals;
  if (values.help) return { command: 'help' };
  if (values.version) return { command: 'version' };
  if (command !== 'install' && command !== 'status' && command !== 'uninstall') {
    throw misuse('the command must be install, status or uninstall');
  }
  if (more.length > 0 || app === '') throw misuse(`${command} takes one app`);
  for (const [name, value] of Object.entries(values)) {
    if (!ALLOWED[command].includes(name)) throw misuse(`${command} does not take --${name}`);
    if (value === '') throw misuse(`--${name} is empty`);
  }
  const target = { app, user: values.user };
  if (command === 'install') return { command, target, choices: choicesOf(values) };
  if (command === 'status') return { command, target, json: values.json ?? false };
  return { command, target };
}
