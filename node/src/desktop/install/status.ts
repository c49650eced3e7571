// What `status` finds out, and what it advises. It unlocks nothing, so the launcher's check asks for
// no passphrase.
import { existsSync, readSync } from 'node:fs';
import { join } from 'node:path';

import { Failure, Status, printable, shellQuote } from '../failure.ts';
import { ifPresent, parseObject, withFile } from '../files.ts';
import { type Settings, readSettings, requireSettings } from '../settings.ts';
import type { App } from './app.ts';
import { isWritable } from './change.ts';
import { findLauncher } from './launcher.ts';
import { compareWithOwn, hookedFolder, installedRecord, isIntact } from './layer.ts';
import { isStopped } from './upgrades.ts';
import { settingsPath } from './user.ts';

const CAVEAT =
  'Under the policy auto, a stock copy of each message goes to every phone.\n' +
  "Only require keeps a conversation inside the layer: see the badge in Signal's window.\n";

const PROBLEMS = {
  absent: 'the layer is not installed in',
  removed: 'an upgrade or an unfinished install left no layer in',
  damaged: 'the layer is damaged in',
  outdated: 'the layer is too old for your home, in',
};

// Where SQLite's file format keeps the number that a home uses for its schema.
const USER_VERSION_OFFSET = 60;

/** This is also what `status --json` prints. */
export interface Report {
  readonly app: string;
  readonly kind: App['kind'];
  readonly version: string;
  readonly libsignal: string | null;
  readonly layer: 'installed' | keyof typeof PROBLEMS;
  readonly home: string | null;
  readonly passphrase: 'file' | 'command' | 'none' | null;
  readonly mode: Settings['mode'] | null;
  readonly timings: string | null;
  readonly launcher: string | null;
}

/** Whether no later pqwrap has opened the home, so that 1.0's layer still can. */
function isAs1Left(home: string): boolean {
  const schema = Buffer.alloc(4);
  const read = (file: number) => readSync(file, schema, 0, schema.length, USER_VERSION_OFFSET);
  ifPresent(() => withFile(join(home, 'pqwrap.db'), 'r', read));
  return schema.readUInt32BE() <= 1;
}

function examine(app: App): [Report['layer'], Settings | undefined] {
  const record = installedRecord(app);
  if (record && isIntact(app, record)) {
    const settings = requireSettings(record.settings);
    const opensHome =
      record.pqwrap === undefined ? isAs1Left(settings.home) : compareWithOwn(record) >= 0;
    return [opensHome ? 'installed' : 'outdated', settings];
  }
  const settings = readSettings(settingsPath(app.root));
  if (hookedFolder(app) !== undefined) return ['damaged', settings];
  return [settings === undefined ? 'absent' : 'removed', settings];
}

function passphraseKind({ passphraseFile, passphraseCommand }: Settings): Report['passphrase'] {
  if (passphraseFile !== undefined) return 'file';
  return passphraseCommand === undefined ? 'none' : 'command';
}

export function report(app: App): Report {
  const [layer, settings] = examine(app);
  const { version } = parseObject(app.read('package.json'));
  return {
    app: app.root,
    kind: app.kind,
    version: app.version,
    libsignal: typeof version === 'string' ? version : null,
    layer,
    home: settings?.home ?? null,
    passphrase: settings ? passphraseKind(settings) : null,
    mode: settings?.mode ?? null,
    timings: settings?.timings ?? null,
    launcher: findLauncher(app.root) ?? null,
  };
}

export function asText(found: Report): string {
  const rows = Object.entries(found).filter(([, value]) => value !== null);
  const table = rows.map(([key, value]) => `${key.padEnd(12)}${printable(String(value))}\n`);
  if (found.layer !== 'installed') return table.join('');
  const study = found.mode === 'seal' ? 'The mode seal authenticates nobody.\n' : '';
  return `${table.join('')}\n${study}${CAVEAT}`;
}

/** The very words to type. sudo's PATH has no folder of the user's. */
function commandFor(app: App, name: 'install' | 'uninstall'): string {
  const sudo = import.meta.dirname.startsWith('/usr/') ? 'sudo ' : 'sudo env "PATH=$PATH" ';
  return `${isWritable(app.folders) ? '' : sudo}pqwrap-signal ${name} ${shellQuote(app.root)}`;
}

/** What to say of a layer that still starts, but only until this pqwrap first opens the home. */
export function ageWarning(app: App, { layer }: Report): string | undefined {
  const record = layer === 'installed' ? installedRecord(app) : undefined;
  if (record === undefined || compareWithOwn(record) >= 0) return undefined;
  return (
    'the layer is from an older pqwrap, and stops working once this one has opened your home; ' +
    `quit Signal and run ${commandFor(app, 'install')}`
  );
}

/** Throws unless Signal would start with the layer. */
export function checkReady(app: App, { layer, home }: Report): void {
  if (isStopped(app.command[0])) {
    const hint = `upgrade pqwrap, or use Signal without it: ${commandFor(app, 'uninstall')}`;
    throw new Failure(Status.policy, `Signal ${app.version} could not take the layer`, hint);
  }
  if (layer !== 'installed') {
    const hint = `run ${commandFor(app, 'install')}`;
    throw new Failure(Status.policy, `${PROBLEMS[layer]} ${app.root}`, hint);
  }
  if (home !== null && !existsSync(home)) {
    throw new Failure(Status.io, `the home ${home} is gone`, 'bring it back with pqwrap restore');
  }
}
