import { existsSync } from 'node:fs';

import { Failure, Status, printable, shellQuote } from '../failure.ts';
import { parseObject } from '../files.ts';
import { type Settings, readSettings, requireSettings } from '../settings.ts';
import type { App } from './app.ts';
import { findLauncher } from './launcher.ts';
import { hookedFolder, isIntact, readRecord } from './layer.ts';
import { settingsPath } from './user.ts';

const CAVEAT =
  'Under the policy auto, a stock copy of each message goes to every phone.\n' +
  'Only require keeps a conversation inside the layer: see pqwrap policy.\n';

const PROBLEMS = {
  absent: 'the layer is not installed in',
  removed: 'an upgrade or an unfinished install left no layer in',
  damaged: 'the layer is damaged in',
};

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

function examine(app: App): [Report['layer'], Settings | undefined] {
  const folder = hookedFolder(app);
  const record = folder === undefined ? undefined : readRecord(app, folder);
  if (record && isIntact(app, record)) return ['installed', requireSettings(record.settings)];
  const settings = readSettings(settingsPath(app.root));
  if (folder !== undefined) return ['damaged', settings];
  return [settings === undefined ? 'absent' : 'removed', settings];
}

function passphraseKind({ passphraseFile, passphraseCommand }: Settings): Report['passphrase'] {
  if (passphraseFile !== undefined) return 'file';
  return passphraseCommand === undefined ? 'none' : 'command';
}

/** Unlocks nothing, so the launcher's check asks for no passphrase. */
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

/** Throws unless Signal would start with the layer. */
export function checkReady({ app, layer, home }: Report): void {
  const hint = `run pqwrap-signal install ${shellQuote(app)}`;
  if (layer !== 'installed') throw new Failure(Status.policy, `${PROBLEMS[layer]} ${app}`, hint);
  if (home !== null && !existsSync(home)) {
    throw new Failure(Status.io, `the home ${home} is gone`, 'bring it back with pqwrap restore');
  }
}
