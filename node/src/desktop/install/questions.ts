// What `install` asks on a terminal when its options leave something open. This runs as the user.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

import { Device } from '../../index.ts';
import { Failure, Status, asFailure, codeOf, printable, shellQuote } from '../failure.ts';
import { ensureFile, sha256 } from '../files.ts';
import { withPassphrase } from '../passphrase.ts';
import type { PassphraseSource } from '../settings.ts';
import { ask, askSecret, confirm } from './terminal.ts';
import { configFolder } from './user.ts';

const PASSPHRASE_TRIES = 3;

function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

/** What loading the home comes to: `opens`, or the code of pqwrap's error. */
export function tryHome(home: string, passphrase?: Buffer): unknown {
  try {
    Device.load({ home, passphrase }).close();
    return 'opens';
  } catch (error) {
    const expected: unknown[] = ['no_home', 'passphrase_required', 'wrong_passphrase'];
    if (expected.includes(codeOf(error))) return codeOf(error);
    throw error;
  }
}

/** The name on a new card. An empty answer leaves it out. */
export function askName(): string | undefined {
  for (;;) {
    const name = ask('Your name, as contacts will see it on your pqwrap card:');
    if (name === '') return undefined;
    try {
      Device.create({ name }).close();
      return name;
    } catch (error) {
      if (codeOf(error) !== 'invalid_argument') throw error;
      tell(`That will not do: ${asFailure(error).message}.`);
    }
  }
}

function askNewPassphrase(): Buffer | undefined {
  for (;;) {
    const passphrase = askSecret('Choose a passphrase for your keys:');
    if (passphrase.length === 0) {
      if (confirm('Without one, whoever reads your files has your keys. Go on?', false)) return;
      continue;
    }
    const repeated = askSecret('The same again:');
    const same = passphrase.equals(repeated);
    repeated.fill(0);
    if (same) return passphrase;
    passphrase.fill(0);
    tell('The two differ.');
  }
}

function askExistingPassphrase(home: string): Buffer {
  for (let tried = 0; tried < PASSPHRASE_TRIES; tried++) {
    const passphrase = askSecret(`The passphrase of ${home}:`);
    if (passphrase.length > 0 && tryHome(home, passphrase) === 'opens') return passphrase;
    passphrase.fill(0);
    tell('That is not its passphrase.');
  }
  throw new Failure(Status.io, `the passphrase of ${home} was wrong ${PASSPHRASE_TRIES} times`);
}

/** Nothing, unless the keyring takes the passphrase and gives the same one back. */
function keepInKeyring(home: string, passphrase: Buffer): PassphraseSource | undefined {
  const item = ['service', 'pqwrap-signal', 'home', home];
  const stored = spawnSync('secret-tool', ['store', '--label=pqwrap', ...item], {
    input: passphrase,
    stdio: ['pipe', 'ignore', 'inherit'],
  });
  if (codeOf(stored.error) === 'ENOENT') {
    tell('That needs the program secret-tool, which Debian has in libsecret-tools.');
    return undefined;
  }
  const source = { passphraseCommand: `secret-tool lookup ${item.map(shellQuote).join(' ')}` };
  if (stored.status === 0 && withPassphrase(source, (kept) => kept?.equals(passphrase))) {
    return source;
  }
  tell('The keyring did not take it.');
  return undefined;
}

function keep(home: string, passphrase: Buffer): PassphraseSource {
  if (confirm('Signal needs it at every start. Keep it in your keyring?', true)) {
    const source = keepInKeyring(home, passphrase);
    if (source !== undefined) return source;
  }
  const path = join(configFolder(), 'pqwrap-signal', `passphrase-${sha256(home).slice(0, 12)}`);
  if (!confirm(`Keep it in ${path}? Whoever reads your files then has your keys.`, false)) {
    const hint = 'run this again, or give --passphrase-command with your password manager';
    throw new Failure(Status.usage, 'Signal would have no way to get the passphrase', hint);
  }
  ensureFile(path, passphrase, 0o600);
  return { passphraseFile: path };
}

/** Asks for the home's passphrase, or for a new home's, and keeps it where Signal will find it. */
export function askPassphraseSource(home: string): PassphraseSource {
  const found = tryHome(home);
  if (found === 'opens') return {};
  const passphrase = found === 'no_home' ? askNewPassphrase() : askExistingPassphrase(home);
  if (passphrase === undefined) return {};
  try {
    return keep(home, passphrase);
  } finally {
    passphrase.fill(0);
  }
}
