import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

import { Failure, Status, codeOf } from './failure.ts';
import type { PassphraseSource } from './settings.ts';

// Time to answer a keyring's dialog. Without a limit, a stuck one would hang Signal in silence.
const COMMAND_TIMEOUT_MS = 5 * 60 * 1000;
const BYTE_ORDER_MARK = '\uFEFF';

function fromFile(path: string): Buffer {
  try {
    return readFileSync(path);
  } catch (error) {
    const cause = String(codeOf(error));
    throw new Failure(Status.io, `cannot read the passphrase file ${path} (${cause})`);
  }
}

function fromCommand(command: string): Buffer {
  const { status, stdout } = spawnSync('/bin/sh', ['-c', command], {
    stdio: ['inherit', 'pipe', 'inherit'],
    timeout: COMMAND_TIMEOUT_MS,
  });
  if (status === 0) return stdout;
  // The command is not repeated here, since it may hold the secret.
  const how = status === null ? 'did not finish' : `failed with status ${status}`;
  throw new Failure(Status.io, `the passphrase command ${how}`, 'is the keyring unlocked?');
}

function fetch({ passphraseFile, passphraseCommand }: PassphraseSource): Buffer | undefined {
  if (passphraseFile !== undefined) return fromFile(passphraseFile);
  return passphraseCommand === undefined ? undefined : fromCommand(passphraseCommand);
}

/** Lends the source's first line, read as the `pqwrap` command reads it, and then wipes it. */
export function withPassphrase<T>(source: PassphraseSource, use: (passphrase?: Buffer) => T): T {
  const text = fetch(source);
  if (text === undefined) return use();
  try {
    const start = text.indexOf(BYTE_ORDER_MARK) === 0 ? Buffer.byteLength(BYTE_ORDER_MARK) : 0;
    let end = text.includes('\n') ? text.indexOf('\n') : text.length;
    if (text[end - 1] === 0x0d) end -= 1;
    if (end === start) throw new Failure(Status.usage, 'the passphrase is empty');
    return use(text.subarray(start, end));
  } finally {
    text.fill(0);
  }
}
