// What an install keeps in a packaged app's folder for the time after an upgrade. A package manager
// replaces Signal's own files and leaves these. Nothing here needs to understand the app.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';

import { Status, printable, shellQuote } from '../failure.ts';
import * as files from '../files.ts';
import { SHOW_DIALOG } from './dialog.ts';

const STOP_HEADING = '#!/bin/sh\n# pqwrap-signal stop\n';
// The script is far shorter, and Electron far longer.
const MAX_STOP_BYTES = 64 * 1024;

/** Says that this app is meant to have the layer, from `install` until `uninstall`. */
export interface Intent {
  readonly format: 1;
  /** The user's settings file. Root passes this path on, and never opens it. */
  readonly settings: string;
  /** The name of the app's executable. */
  readonly program: string;
}

export function intentPath(root: string): string {
  return join(root, 'pqwrap-signal.json');
}

/** Nothing, if there is none or it is damaged. */
export function readIntent(root: string): Intent | undefined {
  const { format, settings, program } = files.parseObject(files.readIfPresent(intentPath(root)));
  if (format !== 1 || typeof settings !== 'string' || typeof program !== 'string') return;
  return { format, settings, program: basename(program) };
}

export function writeIntent(root: string, settings: string, executable: string): void {
  const intent: Intent = { format: 1, settings, program: basename(executable) };
  files.ensureFile(intentPath(root), `${JSON.stringify(intent, null, 2)}\n`, 0o644);
}

/** Whether `stop` has put its script in this executable's place. */
export function isStopped(executable: string): boolean {
  const found = files.ifPresent(() => lstatSync(executable));
  if (found?.isFile() !== true || found.size > MAX_STOP_BYTES) return false;
  return readFileSync(executable, 'utf8').startsWith(STOP_HEADING);
}

/**
 * Replaces the executable with a script that only shows `reason`. That holds however Signal is
 * started, and whatever has changed inside it.
 */
export function stop(executable: string, reason: readonly string[]): void {
  const script = `${STOP_HEADING}
title='Signal was not started'
text=${shellQuote(reason.map(printable).join('\n'))}
${SHOW_DIALOG}
exit ${Status.policy}
`;
  if (!isStopped(executable)) files.keep(executable, executable + files.ORIGINAL);
  files.replaceFile(executable, script, 0o755);
}

/** Deletes the executable that `stop` set aside, if an upgrade has since brought a newer one. */
export function forgetOldExecutable(executable: string): void {
  if (!isStopped(executable)) files.remove(executable + files.ORIGINAL);
}

/** Undoes `stop`. */
export function resume(executable: string): void {
  forgetOldExecutable(executable);
  if (existsSync(executable + files.ORIGINAL)) files.move(executable + files.ORIGINAL, executable);
}
