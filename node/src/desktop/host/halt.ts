// How the layer stops Signal when it cannot work. Nothing here needs the addon, which may be the
// thing that failed.
import { setTimeout } from 'node:timers';

import { Failure, asFailure, describe } from '../failure.ts';
import { CHANNELS, findIpc } from './electron.ts';

const RETRY_HINT = 'messages wait on the server; check pqwrap-signal status and start Signal again';

// Desktop needs well under a second to close when it is not kept waiting.
const QUIT_TIMEOUT_MS = 10_000;

/** Says it on the terminal and, where there is a window, in a dialog, which it waits for. */
export function tell(failure: Failure): void {
  console.error(describe(failure).trimEnd());
  (globalThis as { alert?: (text: string) => void }).alert?.(describe(failure));
}

/** Tells the user why the layer does not work, and returns that. */
export function announce(error: unknown, what: 'cannot start' | 'has stopped'): Failure {
  const { status, message, hint } = asFailure(error);
  const advice = hint === '' ? RETRY_HINT : `${hint}; ${RETRY_HINT}`;
  const failure = new Failure(status, `the pqwrap layer ${what}: ${message}`, advice);
  tell(failure);
  return failure;
}

/**
 * Closes a Desktop whose window will never load. Its main process asks the window two questions
 * before it quits, and holds the single-instance lock for 130 seconds if nobody answers them.
 */
export function quitDesktop(status: number): void {
  const ipc = findIpc();
  if (ipc === undefined) return;
  const { mayClose, getReady, quit } = CHANNELS;
  ipc.on(mayClose.question, () => ipc.send(mayClose.answer, true));
  ipc.on(getReady.question, () => ipc.send(getReady.answer));
  ipc.send(quit);
  // If those names have changed, Desktop takes this for a crash of its window, and ends too.
  setTimeout(() => process.exit(status), QUIT_TIMEOUT_MS);
}
