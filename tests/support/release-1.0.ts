// Release 1.0, as `./run build 1.0` leaves it, for the tests that talk to it.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

const folder = resolve(
  process.env.PQWRAP_1_0 ?? join(import.meta.dirname, '../../.cache/release-1.0'),
);
const command = join(folder, 'build/bin/pqwrap');
const lacksHistory = existsSync(join(folder, 'no-history')) && process.env.CI !== 'true';
assert.ok(lacksHistory || existsSync(command), 'release 1.0 is not built: run ./run build 1.0');

export const release1 = {
  /** A checkout, with its Node package in node/dist. */
  folder,
  command,
  /** For a test's `skip` option. */
  skip: lacksHistory && 'needs the git history, from which release 1.0 is built',
};
