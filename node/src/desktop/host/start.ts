// Unlocks the user's home inside Signal Desktop, and puts the layer around libsignal.
import { setInterval } from 'node:timers';

import { Device, PqwrapError } from '../../index.ts';
import { interpose, release } from '../../signal/index.ts';
import { asFailure, describe } from '../failure.ts';
import { withPassphrase } from '../passphrase.ts';
import { requireSettings } from '../settings.ts';
import { showWindow } from '../window/index.ts';
import { watchCommits } from './commits.ts';
import { type Ipc, findIpc } from './electron.ts';
import { desktopFacts } from './facts.ts';
import { announce } from './halt.ts';
import { guardRestarts } from './restarts.ts';
import { timingsLog } from './timings.ts';

/** libsignal's exports, by name. */
export type Libsignal = Record<string, unknown>;
export type Call = (...args: unknown[]) => unknown;

const EXPIRY_INTERVAL_MS = 60_000;

/** For work that is tried again later, and whose failure must not reach Desktop. */
function loggingFailure(work: () => void): () => void {
  return () => {
    try {
      work();
    } catch (error) {
      console.error(describe(asFailure(error)).trimEnd());
    }
  };
}

/**
 * Deletes keys as soon as they may go: old prekeys though Signal is idle, held keys once Desktop has
 * stored their messages, and the home's log of both when the window closes. Returns the function
 * to call after each decryption.
 */
function keepDeletingKeys(device: Device, layer: Libsignal, ipc: Ipc | undefined): () => void {
  const expire = loggingFailure(() => device.expireKeys());
  const releaseHeld = loggingFailure(() => release(layer));
  const close = loggingFailure(() => device.close());
  setInterval(expire, EXPIRY_INTERVAL_MS).unref();
  (globalThis as { window?: Partial<EventTarget> }).window?.addEventListener?.('pagehide', close);
  return ipc === undefined ? () => undefined : watchCommits(ipc, releaseHeld);
}

/**
 * Ends the process if the home fails, before Desktop can commit or acknowledge anything. Bad data
 * makes the layer throw only for an impossible address.
 */
function exitingOnFailure(decrypt: Call, decrypted: () => void): Call {
  return async (...args) => {
    try {
      return await decrypt(...args);
    } catch (error) {
      if (!(error instanceof PqwrapError) || error.code === 'invalid_argument') throw error;
      process.exit(announce(error, 'has stopped').status);
    } finally {
      decrypted();
    }
  };
}

/** libsignal's exports, with the layer in them. */
export function unlock(stock: Libsignal, settingsFile: string): Libsignal {
  const settings = requireSettings(settingsFile);
  const { home, mode, timings } = settings;
  const device = withPassphrase(settings, (passphrase) => Device.load({ home, passphrase }));
  const onEvent = timings === undefined ? undefined : timingsLog(timings, mode);
  const host = desktopFacts(globalThis);
  const layer: Libsignal = interpose(stock, { device, host, mode, onEvent });
  const ipc = findIpc();
  if (ipc !== undefined) guardRestarts(ipc);
  const decrypted = keepDeletingKeys(device, layer, ipc);
  showWindow({ device, home, facts: host });
  const decrypting = Object.keys(layer).filter(
    (name) => name.includes('Decrypt') && layer[name] !== stock[name],
  );
  const guarded = decrypting.map(
    (name) => [name, exitingOnFailure(layer[name] as Call, decrypted)] as const,
  );
  return { ...layer, ...Object.fromEntries(guarded) };
}
