// A script that starts Signal only while the layer is in it. It lives with the user, because an
// upgrade of Signal replaces everything that lives with the app.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

import { shellQuote } from '../failure.ts';
import { ensureFile, readIfPresent, remove } from '../files.ts';
import { type App, appId } from './app.ts';

function heading(root: string): string {
  return `#!/bin/sh\n# pqwrap-signal launcher ${appId(root)}\n`;
}

function script(app: App): string {
  return `${heading(app.root)}
node=${shellQuote(process.execPath)}
cli=${shellQuote(join(import.meta.dirname, '../cli.js'))}
app=${shellQuote(app.root)}

check() {
  if [ -x "$node" ] && [ -f "$cli" ]; then
    "$node" "$cli" status "$app"
  else
    pqwrap-signal status "$app"
  fi
}

check >/dev/null && exec ${app.command.map(shellQuote).join(' ')} "$@"
status=$?

# Started from a menu, this has no terminal to complain on.
title='Signal was not started'
text='Its pqwrap layer is missing or cannot start. Run pqwrap-signal status in a terminal.'
echo "pqwrap-signal: $title" >&2
if [ ! -t 2 ] && [ -n "$DISPLAY$WAYLAND_DISPLAY" ]; then
  zenity --error --title="$title" --text="$text" ||
    kdialog --title "$title" --error "$text" ||
    notify-send --urgency=critical "$title" "$text" ||
    xmessage "$title. $text"
fi 2>/dev/null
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
