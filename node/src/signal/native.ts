// The addon's Signal functions: node/addon/signal.cpp.
import type { PqwrapError } from '../error.ts';
import { addon, type Handle } from '../native.ts';
import type { Trust } from '../types.ts';
import type { Texts } from './types.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

// In the order of the enumerators in C++.
export const OUTCOMES = [
  'wrapped',
  'stock',
  'withheld',
  'marked',
  'refused',
  'unreadable',
] as const;
export const KINDS = ['control', 'action', 'unknown', 'authored'] as const;

export type Report = [
  outcome: 0 | 1 | 2 | 3 | 4 | 5,
  kind: 0 | 1 | 2 | 3,
  /** Undefined if the input goes on as it is. */
  content: Bytes | undefined,
  trust: Trust | undefined,
  card: boolean,
  problem: PqwrapError | undefined,
  hold: bigint | undefined,
];

type Call<Result> = (device: Handle<'device'>, bytes: Bytes, ...values: unknown[]) => Result;

interface SignalAddon {
  signalSend: Call<Report>;
  signalReceive: Call<Report>;
  signalRetract: Call<void>;
  signalSendBySenderKey: Call<Report>;
  signalReceiveBySenderKey: Call<Report>;
  signalNoteRecipients: Call<void>;
  signalTexts: () => Texts;
}

export const native = addon as unknown as SignalAddon;
