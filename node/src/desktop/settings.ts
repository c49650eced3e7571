// A user's choices for one app. They live with the user, so they outlast an upgrade of Signal and
// stay private. The app holds only the file's path.
import { statSync } from 'node:fs';

import { Failure, Status } from './failure.ts';
import { ensureFile, ifPresent, parseObject, readIfPresent } from './files.ts';

export type Mode = 'session' | 'seal';

/** At most one is set. With neither, the home has no passphrase. */
export interface PassphraseSource {
  readonly passphraseFile?: string;
  readonly passphraseCommand?: string;
}

export interface Settings extends PassphraseSource {
  readonly format: 1;
  readonly app: string;
  readonly home: string;
  readonly mode: Mode;
  readonly timings?: string;
}

export function isMode(value: unknown): value is Mode {
  return value === 'session' || value === 'seal';
}

function isSettings(value: Partial<Record<keyof Settings, unknown>>): value is Settings {
  const optional = [value.passphraseFile, value.passphraseCommand, value.timings];
  const texts = [value.app, value.home, ...optional.filter((text) => text !== undefined)];
  return value.format === 1 && isMode(value.mode) && texts.every((t) => typeof t === 'string');
}

export function readSettings(path: string): Settings | undefined {
  const found = ifPresent(() => statSync(path));
  if (found === undefined) return undefined;
  // The file names a command, which nobody else may get to run as this user.
  if (found.uid !== process.getuid?.() || (found.mode & 0o022) !== 0) {
    throw new Failure(
      Status.io,
      `${path} is another user's, or others can change it`,
      'the layer serves only the user who installed it, and that file must have mode 600',
    );
  }
  const settings = parseObject(readIfPresent(path));
  if (isSettings(settings)) return settings;
  throw new Failure(
    Status.io,
    `${path} is damaged, or from a newer pqwrap`,
    'upgrade pqwrap, or delete that file and run pqwrap-signal install',
  );
}

export function requireSettings(path: string): Settings {
  const settings = readSettings(path);
  if (settings !== undefined) return settings;
  throw new Failure(Status.io, `the settings in ${path} are gone`, 'run pqwrap-signal install');
}

export function writeSettings(path: string, settings: Settings): void {
  ensureFile(path, `${JSON.stringify(settings, null, 2)}\n`, 0o600);
}
