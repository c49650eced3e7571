// Epochs and chains (F1), and finding a frame's key (F3).
import { Role, type Header } from './message.ts';
import { hex, L, MAC, U32_MAX, type Bytes } from './notation.ts';

const NEWEST_SKIPPED = 2048;
const OLDEST_SKIPPED = 512;
const MAX_STEPS = 32_768;

/** A chain key, or a skipped frame's message key, and where it stands. */
export interface Chain {
  epoch: number;
  check: string;
  counter: number;
  key: Bytes;
  /** When it was skipped. */
  since?: number;
}

export interface Epoch {
  root: Bytes;
  ours: Chain;
  theirs: Chain;
}

export interface Receiving {
  current: Chain | undefined;
  upcoming: Chain | undefined;
  skipped: Chain[];
}

export function deriveEpoch(secret: Bytes, epoch: number, role: Role): Epoch {
  const check = hex(MAC(secret, L('check')).slice(0, 3));
  const chain = (name: string): Chain => ({ epoch, check, counter: 0, key: MAC(secret, L(name)) });
  const [first, second] = [chain('initiator chain'), chain('responder chain')];
  const root = MAC(secret, L('root'));
  return role === Role.initiator
    ? { root, ours: first, theirs: second }
    : { root, ours: second, theirs: first };
}

/** Returns the message key of the chain's counter. */
export function step(chain: Chain): Bytes {
  const key = MAC(chain.key, L('message'));
  chain.key = MAC(chain.key, L('next'));
  chain.counter++;
  return key;
}

const reaches = (chain: Chain, counter: number): boolean =>
  counter >= chain.counter && counter - chain.counter <= MAX_STEPS;

function skipTo(receiving: Receiving, chain: Chain, counter: number): void {
  while (chain.counter < counter) receiving.skipped.push({ ...chain, key: step(chain) });
  const { skipped } = receiving;
  skipped.splice(OLDEST_SKIPPED, skipped.length - OLDEST_SKIPPED - NEWEST_SKIPPED);
}

/** Spends the frame's key, if there is one. The caller discards the state if the frame fails. */
export function takeKey(
  receiving: Receiving,
  frame: Header,
): { key: Bytes; fresh: boolean } | undefined {
  const { current, upcoming, skipped } = receiving;
  const sameEpoch = (chain?: Chain) => chain?.epoch === frame.epoch && chain.check === frame.check;

  const late = skipped.find((entry) => sameEpoch(entry) && entry.counter === frame.counter);
  if (late) {
    receiving.skipped = skipped.filter((entry) => entry !== late);
    return { key: late.key, fresh: false };
  }

  const chain = [current, upcoming].find(sameEpoch);
  if (!chain || !reaches(chain, frame.counter) || frame.counter === U32_MAX) return undefined;
  if (chain === upcoming) {
    if (current && reaches(current, frame.previous)) skipTo(receiving, current, frame.previous);
    receiving.current = upcoming;
    receiving.upcoming = undefined;
  }
  skipTo(receiving, chain, frame.counter);
  return { key: step(chain), fresh: true };
}
