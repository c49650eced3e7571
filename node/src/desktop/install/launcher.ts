// A script that starts Signal only while the layer is in it. It lives with the user, because an
// upgrade of Signal replaces everything that lives with the app.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

import { shellQuote } from '../failure.ts';
import { ensureFile, readIfPresent, remove } from '../files.ts';
import { type App, appId } from './app.ts';
import { SHOW_DIALOG } from './dialog.ts';
import { intentPath } from './upgrades.ts';

/** How every launcher's script begins. */
export const LAUNCHER_HEADING = '#!/bin/sh\n# pqwrap-signal launcher ';

function heading(root: string): string {
  return `${LAUNCHER_HEADING}${appId(root)}\n`;
}

/** With this as its first argument, the launcher runs the command that follows in Signal's place. */
export const GUARD_OPTION = '--pqwrap-guard';

/** Removing the Debian package restores Signal, but cannot always reach a user's launcher. */
function afterRemoval(app: App): string {
  if (app.kind !== 'packaged app') return '';
  return `elif [ ! -e ${shellQuote(intentPath(app.root))} ]; then\n    true # pqwrap and its layer were removed.\n  `;
}

function script(app: App): string {
  return `${heading(app.root)}
node=${shellQuote(process.execPath)}
cli=${shellQuote(join(import.meta.dirname, '../cli.js'))}
app=${shellQuote(app.root)}

check() {
  if [ -x "$node" ] && [ -f "$cli" ]; then
    "$node" "$cli" status --json "$app"
  ${afterRemoval(app)}else
    pqwrap-signal status --json "$app"
  fi
}

if [ "\${1-}" = ${GUARD_OPTION} ]; then shift; else set -- ${app.command.map(shellQuote).join(' ')} "$@"; fi
text=$(check 2>&1 >/dev/null) && exec "$@"
status=$?

title='Signal was not started'
${SHOW_DIALOG}
exit "$status"
`;
}

/** The short name goes to the first app that asks for it. */
function places(root: string): [string, string] {
  const short = join(homedir(), '.local/bin/signal-pqwrap');
  return [short, `${short}-${appId(root)}`];
}

export function findLauncher(root: string): string | undefined {
  return places(root).find((path) => readIfPresent(path)?.toString().startsWith(heading(root)));
}

export function addLauncher(app: App): string {
  const [short, long] = places(app.root);
  const path = findLauncher(app.root) ?? (existsSync(short) ? long : short);
  ensureFile(path, script(app), 0o755);
  return path;
}

export function removeLauncher(root: string): void {
  const path = findLauncher(root);
  if (path !== undefined) remove(path);
}
