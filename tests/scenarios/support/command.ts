// The pqwrap command, run on a client's home.
import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Desktop } from '../../../testbed/desktop.ts';
import { release1Of } from '../../../testbed/pqwrap-layer.ts';

const builtIn = (checkout: string) => join(checkout, 'build/bin/pqwrap');
const newest = process.env.PQWRAP_BIN ?? builtIn(join(import.meta.dirname, '../../..'));

/**
 * Resolves to what the command printed. It is that of the release which the client runs, or this
 * checkout's for a bare home.
 */
export async function command(
  user: Pick<Desktop, 'home'> & Partial<Desktop>,
  ...args: string[]
): Promise<string> {
  const release1 = release1Of(user.layer);
  const program = release1 ? builtIn(release1) : newest;
  return (await promisify(execFile)(program, ['--home', user.home, ...args])).stdout;
}

/** Saves a user's card, as they would to hand it over, and returns the file's path. */
export async function cardFile(user: Desktop): Promise<string> {
  const path = `${user.home}.card`;
  writeFileSync(path, await command(user, 'card'));
  return path;
}
