// What the driver, Desktop's main process and its window's process offer one another.
import { readSync, writeSync } from 'node:fs';
import type { Duplex } from 'node:stream';

import { pack, unpack } from '../channel.ts';

/** What the main process offers the driver. */
export interface MainForDriver {
  evaluate(source: string, args: unknown[]): unknown;
  quit(): void;
}

/** What the main process offers its window. */
export interface MainForWindow {
  send(channel: string, args: unknown[]): void;
  invoke(channel: string, args: unknown[]): unknown;
  /** Reads a URL of one of Desktop's own schemes, such as `attachment:`. */
  read(url: string): Promise<ArrayBuffer>;
}

/** What the window offers the main process. */
export interface WindowForMain {
  load(url: string, preload: string): void;
  send(channel: string, args: unknown[]): void;
  evaluate(source: string, args: unknown[]): unknown;
  unload(): void;
}

/** The window's descriptor for `sendSync`, which must block. Each value follows its length. */
export const BLOCKING_FD = 4;
const LENGTH_SIZE = 4;

function framed(value: unknown): Buffer {
  const body = pack(value);
  const length = Buffer.alloc(LENGTH_SIZE);
  length.writeUInt32BE(body.length);
  return Buffer.concat([length, body]);
}

function readExactly(size: number): Buffer {
  const bytes = Buffer.alloc(size);
  for (let at = 0; at < size;) {
    const count = readSync(BLOCKING_FD, bytes, at, size - at, null);
    if (count === 0) throw new Error('the main process has ended');
    at += count;
  }
  return bytes;
}

/** Blocks the window's process until the main process has answered. */
export function askBlocking(channel: string, args: unknown[]): unknown {
  const question = framed([channel, args]);
  for (let at = 0; at < question.length;) at += writeSync(BLOCKING_FD, question, at);
  return unpack(readExactly(readExactly(LENGTH_SIZE).readUInt32BE()));
}

/** The other end of `askBlocking`, in the main process. */
export function answerBlocking(
  pipe: Duplex,
  answer: (channel: string, args: unknown[], reply: (value: unknown) => void) => void,
): void {
  let held = Buffer.alloc(0);
  pipe.on('error', () => undefined); // The window has died, which its exit reports.
  pipe.on('data', (chunk: Buffer) => {
    held = Buffer.concat([held, chunk]);
    if (held.length < LENGTH_SIZE || held.length < LENGTH_SIZE + held.readUInt32BE()) return;
    const [channel, args] = unpack(held.subarray(LENGTH_SIZE)) as [string, unknown[]];
    held = Buffer.alloc(0);
    answer(channel, args, (value) => pipe.write(framed(value)));
  });
}
