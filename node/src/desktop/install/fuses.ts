// Electron's fuses stand in its executable: a sentinel, a version, a count, then one byte each.
import { readFileSync } from 'node:fs';

import { Failure, Status } from '../failure.ts';

const SENTINEL = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX';
const KNOWN_VERSION = 1;
const ASAR_INTEGRITY_FUSE = 4;

export function integrityEnforced(path: string): Failure {
  return new Failure(
    Status.rejected,
    `${path} enforces asar integrity, so it would not start with the layer in it`,
    "use Signal's Linux package, or a source checkout",
  );
}

/** Throws if this program would reject a changed app.asar. One without fuses checks nothing. */
export function checkFuses(executable: string): void {
  const program = readFileSync(executable);
  const found = program.indexOf(SENTINEL);
  if (found < 0) return;
  const wire = program.subarray(found + SENTINEL.length);
  if (wire[0] !== KNOWN_VERSION) {
    throw new Failure(
      Status.rejected,
      `${executable} has fuses of an unknown version, and may enforce asar integrity`,
      'upgrade pqwrap',
    );
  }
  const fuses = wire.toString('latin1', 2, 2 + (wire[1] ?? 0));
  if (fuses[ASAR_INTEGRITY_FUSE] === '1') throw integrityEnforced(executable);
}
