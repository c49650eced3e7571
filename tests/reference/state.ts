// What a device keeps. It is all plain data, so that a copy serves as a transaction or a snapshot.
import type { Identity, Prekey } from './card.ts';
import type { Chain, Receiving } from './chains.ts';
import type { KeyPair } from './kem.ts';
import type { Role } from './message.ts';
import { U32_MAX, type Bytes, type Random } from './notation.ts';
import type { Telling } from './roster.ts';

const SESSIONS_IN_A_STATE = 4;
const ENDED_IDS = 32;

export type Rekey =
  | { state: 'due'; count: number }
  | { state: 'offering'; sent: number; pair: KeyPair }
  | { state: 'waiting' }
  | { state: 'answering'; sent: number; ct: Bytes; next: Chain };

interface Common {
  id: string;
  role: Role;
  link: Bytes;
  sending: Chain;
  previous: number;
  /** Of our opening or reply. */
  body: Bytes;
  /** How many messages could have carried it beside another session's frame. */
  backoff: number;
  supersededSince?: number;
}

export interface Initiating extends Common {
  state: 'initiating';
  live: boolean;
  named: Prekey | undefined;
  T1: Bytes;
  K1: Bytes;
  ratchet: KeyPair;
}

export interface Established extends Common {
  state: 'responding' | 'confirmed';
  rank: number;
  root: Bytes;
  receiving: Receiving;
  rekey: Rekey;
  /** The opening named no prekey, or one that we do not have. */
  withoutPrekey: boolean;
  lacksEpoch0: boolean;
  owesPing: boolean;
  /** The peer is known to have confirmed it too. */
  peerConfirmed?: boolean;
  /** Ids of prekeys: ours that the peer has, ours last announced, and theirs just taken. */
  peerHas?: string | undefined;
  announced?: { id: string; epoch: number };
  taken?: string | undefined;
}

export type Session = Initiating | Established;

export interface Peer {
  identity: Identity;
  prekey: Prekey | undefined;
  /** Oldest first. */
  sessions: Session[];
  ended: string[];
  digests: string[];
  repair: boolean;
  telling: Telling;
}

export interface OwnPrekey extends Prekey {
  pair: KeyPair;
  /** The session ids of the openings that named it. */
  records: string[];
}

/** The device's side of one call. */
export interface Self {
  identity: Identity;
  pair: KeyPair;
  prekeys: OwnPrekey[];
  handedOut: Prekey;
  rekeyInterval: number;
  now: number;
  random: Random;
}

export function newPeer(identity: Identity): Peer {
  const telling = { acknowledged: { siblings: [] }, backoff: 0, owed: [] };
  return {
    identity,
    prekey: undefined,
    sessions: [],
    ended: [],
    digests: [],
    repair: false,
    telling,
  };
}

export const sessionOf = (peer: Peer, id: string): Session | undefined =>
  peer.sessions.find((session) => session.id === id);

export const knows = (peer: Peer, id: string): boolean =>
  sessionOf(peer, id) !== undefined || peer.ended.includes(id);

export const responding = (peer: Peer): Established[] =>
  peer.sessions.filter((session): session is Established => session.state === 'responding');

/** Lowest in order first. */
export const confirmed = (peer: Peer): Established[] =>
  peer.sessions
    .filter((session): session is Established => session.state === 'confirmed')
    .sort((a, b) => a.rank - b.rank || (a.id < b.id ? -1 : 1));

export const current = (peer: Peer): Established | undefined => confirmed(peer).at(-1);

export const live = (peer: Peer): Initiating | undefined =>
  peer.sessions.filter((session) => session.state === 'initiating').find((session) => session.live);

export function nextRank(peer: Peer): number {
  const unconfirmed = peer.sessions.filter(({ state }) => state !== 'confirmed');
  return Math.min((current(peer)?.rank ?? 0) + 1 + unconfirmed.length, U32_MAX);
}

export function retireLive(peer: Peer): void {
  const session = live(peer);
  if (session) session.live = false;
}

export function end(peer: Peer, ids: string[]): void {
  peer.sessions = peer.sessions.filter(({ id }) => !ids.includes(id));
  peer.ended = [...peer.ended, ...ids].slice(-ENDED_IDS);
}

/** Ends a session if there are five in `state`, and says whether it did. */
export function endFifth(peer: Peer, state: Session['state']): boolean {
  const inOrder =
    state === 'confirmed' ? confirmed(peer) : peer.sessions.filter((kept) => kept.state === state);
  const ending = inOrder.slice(0, -SESSIONS_IN_A_STATE).map(({ id }) => id);
  end(peer, ending);
  return ending.length > 0;
}

/** Whether the `nth` message, counting from 1, repeats a step. */
export const backoffAllows = (nth: number): boolean => nth % 128 === 0 || (nth & (nth - 1)) === 0;
