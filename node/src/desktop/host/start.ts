// Starts the layer inside Signal Desktop. The hook in libsignal's entry file calls this.
//
// Desktop acknowledges an envelope whose decryption throws or times out, and the server then
// forgets it. So a layer that cannot start must not wait for a message to say so. It stops
// libsignal from loading: Desktop never connects, sends nothing, and the server keeps the queue.
// A layer that fails later ends the process, before Desktop can commit or acknowledge anything.
import { setInterval } from 'node:timers';
import { isMainThread } from 'node:worker_threads';

import { Device, PqwrapError } from '../../index.ts';
import { interpose } from '../../signal/index.ts';
import { Failure, asFailure, describe } from '../failure.ts';
import { withPassphrase } from '../passphrase.ts';
import { requireSettings } from '../settings.ts';
import { timingsLog } from './timings.ts';

/** What the hook needs to know, and only the user's side of an install can find out. */
export interface Wiring {
  readonly settings: string;
  /** The exports of libsignal that the layer replaces. */
  readonly replaced: readonly string[];
}

export type Libsignal = Record<string, unknown>;
type Call = (...args: unknown[]) => unknown;

const EXPIRY_INTERVAL_MS = 60_000;
const RETRY_HINT = 'messages wait on the server; check pqwrap-signal status and start Signal again';

/** An idle Signal must still delete old prekeys on time. */
function keepExpiring(device: Device): void {
  const expire = () => {
    try {
      device.expireKeys();
    } catch (error) {
      console.error(describe(asFailure(error)).trimEnd());
    }
  };
  setInterval(expire, EXPIRY_INTERVAL_MS).unref();
}

/** Bad data makes the layer throw only for an impossible address. The rest is the home failing. */
function exitingOnFailure(decrypt: Call): Call {
  return async (...args) => {
    try {
      return await decrypt(...args);
    } catch (error) {
      if (!(error instanceof PqwrapError) || error.code === 'invalid_argument') throw error;
      process.exit(announce(error, 'has stopped').status);
    }
  };
}

function unlock(stock: Libsignal, settingsFile: string): Libsignal {
  const settings = requireSettings(settingsFile);
  const { home, mode, timings } = settings;
  const device = withPassphrase(settings, (passphrase) => Device.load({ home, passphrase }));
  keepExpiring(device);
  const onEvent = timings === undefined ? undefined : timingsLog(timings, mode);
  const layer: Libsignal = interpose(stock, { device, mode, onEvent });
  const decrypting = Object.keys(layer).filter(
    (name) => name.includes('Decrypt') && layer[name] !== stock[name],
  );
  const guarded = decrypting.map((name) => [name, exitingOnFailure(layer[name] as Call)] as const);
  return { ...layer, ...Object.fromEntries(guarded) };
}

/** Says why on the terminal and, where there is a window, in a dialog. */
function announce(error: unknown, what = 'cannot start'): Failure {
  const { status, message } = asFailure(error);
  const failure = new Failure(status, `the pqwrap layer ${what}: ${message}`, RETRY_HINT);
  console.error(describe(failure).trimEnd());
  (globalThis as { alert?: (text: string) => void }).alert?.(describe(failure));
  return failure;
}

/** Electron's main process and Desktop's workers load libsignal too, but for other things. */
function handlesMessages(): boolean {
  const { type = 'renderer' } = process as { type?: string };
  return isMainThread && type === 'renderer';
}

/** Stand-ins that ask for no passphrase unless one of them is called after all. */
function unlockOnUse(stock: Libsignal, { settings, replaced }: Wiring): Libsignal {
  let layer: Libsignal | undefined;
  const call = (name: string, args: unknown[]) => {
    try {
      layer ??= unlock(stock, settings);
    } catch (error) {
      // The host is connected by now, and would acknowledge the message if this threw.
      process.exit(announce(error).status);
    }
    return (layer[name] as Call)(...args);
  };
  return Object.fromEntries(
    replaced.map((name) => [name, (...args: unknown[]) => call(name, args)]),
  );
}

/** The replacements for libsignal's exports. It never falls back on the stock ones. */
export function start(stock: Libsignal, wiring: Wiring): Libsignal {
  if (!handlesMessages()) return unlockOnUse(stock, wiring);
  try {
    return unlock(stock, wiring.settings);
  } catch (error) {
    throw announce(error);
  }
}
