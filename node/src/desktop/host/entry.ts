// What the hook in libsignal's entry file calls, in every process of Desktop's that loads libsignal.
//
// Desktop acknowledges an envelope whose decryption throws or times out, and the server then
// forgets it. So a layer that cannot start must not wait for a message to say so. It stops
// libsignal from loading: Desktop never connects, sends nothing, and the server keeps the queue.
import { createRequire } from 'node:module';
import { isMainThread } from 'node:worker_threads';

import { announce, quitDesktop } from './halt.ts';
import type * as Start from './start.ts';
import type { Call, Libsignal } from './start.ts';

/** What the hook needs to know. */
export interface Wiring {
  /** The user's settings file. */
  readonly settings: string;
  /** The exports of libsignal that the layer replaces. */
  readonly replaced: readonly string[];
}

/** An import would throw before this file runs, where an addon that cannot load goes unreported. */
function unlock(stock: Libsignal, settings: string): Libsignal {
  return (createRequire(import.meta.url)('./start.js') as typeof Start).unlock(stock, settings);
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
      process.exit(announce(error, 'cannot start').status);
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
    const failure = announce(error, 'cannot start');
    quitDesktop(failure.status);
    throw failure;
  }
}
