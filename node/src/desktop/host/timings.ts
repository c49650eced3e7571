import { openSync, writeSync } from 'node:fs';

import type { SignalEvent } from '../../signal/index.ts';
import { asFailure, printable } from '../failure.ts';
import type { Mode } from '../settings.ts';

/** One line of the file. It says nothing of who, or of what. */
export interface Timing {
  readonly format: 1;
  /** Milliseconds since 1970. */
  readonly at: number;
  readonly op: 'send' | 'receive';
  readonly mode: Mode;
  readonly wrapped: boolean;
  /** The padded Content, as Desktop sees it and as libsignal does. */
  readonly contentBytes: number;
  readonly wireBytes: number;
  readonly layerMs: number;
}

function timingOf(event: SignalEvent, mode: Mode): Timing {
  return {
    format: 1,
    at: Date.now(),
    op: event.direction,
    mode,
    wrapped: event.outcome === 'wrapped',
    contentBytes: event.bytes,
    wireBytes: event.bytes + event.bytesAdded,
    layerMs: Math.round(event.milliseconds * 1000) / 1000,
  };
}

/** A listener that appends to `path`. A failure ends the log, and never a conversation. */
export function timingsLog(path: string, mode: Mode): (event: SignalEvent) => void {
  let descriptor: number | undefined;
  let failed = false;
  return (event) => {
    if (failed) return;
    try {
      descriptor ??= openSync(path, 'a', 0o600);
      writeSync(descriptor, `${JSON.stringify(timingOf(event, mode))}\n`);
    } catch (error) {
      failed = true;
      console.error(`pqwrap-signal: warning: no timings: ${printable(asFailure(error).message)}`);
    }
  };
}
