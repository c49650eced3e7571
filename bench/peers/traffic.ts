// The bytes that a message grows by, which depend on who writes when.
import { randomBytes } from 'node:crypto';
import { requireSame } from '../race.ts';
import { messageSize, record } from '../run.ts';
import type { Bench } from '../run.ts';
import { acquainted } from './devices.ts';

interface Pattern {
  /** Bob writes one message in this many, and Alice the rest. */
  period: number;
  rekeyInterval?: number;
  method?: 'seal';
}

const patterns: Record<string, Pattern> = {
  alternating: { period: 2 },
  'nine-to-one': { period: 10 },
  'one-way': { period: Infinity },
  'interval-50': { period: 2, rekeyInterval: 50 },
  sealed: { period: 2, method: 'seal' },
};

const count = 3000;

function addedBytes({ period, rekeyInterval = 0, method }: Pattern): number[] {
  const { alice, bob } = acquainted();
  for (const device of [alice, bob]) device.setRekeyInterval(rekeyInterval);
  return Array.from({ length: count }, (_, index) => {
    const [from, to, name] =
      (index + 1) % period === 0 ? [bob, alice, 'alice'] : [alice, bob, 'bob'];
    const plaintext = randomBytes(messageSize);
    const message = from[method ?? 'wrap'](name, plaintext);
    requireSame(plaintext, to.open(message).plaintext);
    return message.length - plaintext.length;
  });
}

export function traffic(bench: Bench): void {
  bench.progress('bytes added', 0);
  for (const [name, pattern] of Object.entries(patterns)) {
    record(bench, `traffic/${name}/added-bytes`, addedBytes(pattern));
  }
}
