// Messages of any size, in constant memory, from a source to a destination.
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { types } from 'node:util';

import { refuse } from './arguments.ts';
import { addon, type Handle } from './native.ts';
import type { Origin } from './types.ts';

/** A Node or web stream of bytes, a generator, or an array of chunks. */
export type Source = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/**
 * A Node or web stream, which is ended, or a function that reads every chunk and settles once they
 * are safe.
 */
export type Destination =
  | NodeJS.WritableStream
  | WritableStream<Uint8Array>
  | ((chunks: AsyncIterable<Uint8Array>) => Promise<unknown>);

export interface StreamOptions {
  signal?: AbortSignal | undefined;
}

interface Job<Stream extends Handle, Outcome> {
  start: () => Stream;
  update: (stream: Stream, chunk: Uint8Array) => Uint8Array;
  finish: (stream: Stream) => { last: Uint8Array; outcome: Outcome };
  /** Runs once the destination has everything. */
  commit?: (stream: Stream) => void;
}

/** Bounds the memory and the time of one step, however large the source's chunks are. */
const STEP_SIZE = 256 * 1024;

async function* stepsOf(chunks: Source): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    if (!types.isUint8Array(chunk)) refuse('each chunk must be a Uint8Array');
    const size = chunk.length;
    if (size <= STEP_SIZE) {
      yield chunk;
      continue;
    }
    for (let at = 0; at < size; at += STEP_SIZE) yield chunk.subarray(at, at + STEP_SIZE);
  }
}

function has(value: unknown, ...methods: PropertyKey[]): boolean {
  return typeof value === 'object' && value !== null && methods.some((method) => method in value);
}

/** Resolves only if `transform` ran to its end, whatever the destination made of it. */
async function pump<Outcome>(
  source: Source,
  transform: (chunks: Source) => AsyncGenerator<Uint8Array, Outcome>,
  destination: Destination,
  signal: AbortSignal | undefined,
): Promise<Outcome> {
  let outcome = (): Outcome => refuse('the destination did not read to the end');
  async function* watched(chunks: Source): AsyncGenerator<Uint8Array> {
    try {
      const value = yield* transform(chunks);
      outcome = () => value;
    } catch (error) {
      outcome = () => {
        throw error;
      };
      throw error;
    }
  }
  await pipeline(source, watched, destination as Writable, signal ? { signal } : {});
  return outcome();
}

async function run<Stream extends Handle, Outcome>(
  job: Job<Stream, Outcome>,
  source: Source,
  destination: Destination,
  options: StreamOptions | undefined,
): Promise<Outcome> {
  if (!has(source, Symbol.asyncIterator, Symbol.iterator)) refuse('the source must be iterable');
  if (typeof destination !== 'function' && !has(destination, 'write', 'getWriter')) {
    refuse('the destination must be a stream or a function');
  }
  // It starts now, but a failure surfaces inside the pipeline, which then destroys both ends.
  const started = new Promise<Stream>((resolve) => resolve(job.start()));
  started.catch(() => undefined);
  async function* transform(chunks: Source): AsyncGenerator<Uint8Array, Outcome> {
    const stream = await started;
    for await (const step of stepsOf(chunks)) {
      const output = job.update(stream, step);
      if (output.length > 0) yield output;
    }
    const { last, outcome } = job.finish(stream);
    if (last.length > 0) yield last;
    return outcome;
  }
  try {
    const outcome = await pump(source, transform, destination, options?.signal);
    job.commit?.(await started);
    return outcome;
  } finally {
    addon.close(await started);
  }
}

export function encrypt(
  start: () => Handle<'encryptor'>,
  source: Source,
  destination: Destination,
  options: StreamOptions | undefined,
): Promise<void> {
  const finish = (stream: Handle<'encryptor'>) => ({
    last: addon.finishEncrypting(stream, new Uint8Array()),
    outcome: undefined,
  });
  return run({ start, update: addon.encrypt, finish }, source, destination, options);
}

export function decrypt(
  start: () => Handle<'decryptor'>,
  source: Source,
  destination: Destination,
  options: StreamOptions | undefined,
): Promise<Origin> {
  const finish = (stream: Handle<'decryptor'>) => {
    const { plaintext, sender, trust, device } = addon.finishDecrypting(stream);
    return { last: plaintext, outcome: { sender, trust, device } };
  };
  const job = { start, update: addon.decrypt, finish, commit: addon.commit };
  return run(job, source, destination, options);
}
