// Interleaves contenders, so that a change in the machine's mood touches them all alike.
import { randomBytes, randomInt } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Bytes } from '../testbed/libsignal.ts';
import { record } from './run.ts';
import type { Bench } from './run.ts';

export function shuffled<T>(items: readonly T[]): T[] {
  const result: T[] = [];
  for (const item of items) result.splice(randomInt(result.length + 1), 0, item);
  return result;
}

export function requireSame(sent: Uint8Array, received: Uint8Array): void {
  if (Buffer.compare(sent, received) !== 0)
    throw new Error('a round trip gave the wrong plaintext');
}

export type Note = (name: string, values: number | number[]) => void;

/**
 * Each round gives every contender a turn, in a new order. A tenth more rounds come first, to warm
 * up, and what they note is dropped.
 */
export async function interleave<T>(
  bench: Bench,
  { step, rounds }: { step: string; rounds: number },
  contenders: readonly T[],
  turn: (contender: T, note: Note, round: number) => Promise<void>,
): Promise<void> {
  const warmUp = Math.ceil(rounds / 10);
  for (let round = 0; round < warmUp + rounds; round++) {
    bench.progress(step, round / (warmUp + rounds));
    const note: Note = (name, values) => {
      if (round >= warmUp) record(bench, name, values);
    };
    for (const contender of shuffled(contenders)) await turn(contender, note, round);
    await setImmediate();
  }
}

/** Sends a plaintext, and returns what was received. */
export type Trip = (plaintext: Bytes) => Uint8Array | Promise<Uint8Array>;

interface Race {
  step: string;
  rounds: number;
  tripsPerTurn: number;
  plaintext: () => Bytes;
}

export function randomPlaintext(size: number): () => Bytes {
  return () => randomBytes(size);
}

/** Each trip is timed by itself, and checked afterwards. */
export function race(bench: Bench, rules: Race, trips: Record<string, Trip>): Promise<void> {
  return interleave(bench, rules, Object.entries(trips), async ([name, trip], note) => {
    for (const sent of Array.from({ length: rules.tripsPerTurn }, rules.plaintext)) {
      const start = performance.now();
      const result = trip(sent);
      const received = result instanceof Promise ? await result : result;
      note(name, performance.now() - start);
      requireSame(sent, received);
    }
  });
}
