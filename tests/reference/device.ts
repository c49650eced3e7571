// A device that speaks docs/protocol.md. It wipes nothing and keeps nothing safe: for tests only.
import { randomBytes } from '@noble/hashes/utils.js';

import { age } from './ageing.ts';
import { encodeCard, fingerprint, parseCard, type Identity } from './card.ts';
import { keyPair, type Kem, type KeyPair } from './kem.ts';
import { EMPTY, hex, reject, type Bytes, type Random } from './notation.ts';
import { receive, type Opened } from './receive.ts';
import { send } from './send.ts';
import { current, newPeer, type OwnPrekey, type Peer, type Self } from './state.ts';

export const DAY = 86_400;

export interface Options {
  name: string;
  kem: Kem;
  seed?: Bytes;
  prekey?: { seed: Bytes; expiry: number };
  now?: number;
}

export interface State {
  prekeys: OwnPrekey[];
  /** By fingerprint. */
  peers: Map<string, Peer>;
}

export class ReferenceDevice {
  readonly identity: Identity;
  readonly #pair: KeyPair;
  /** Replaced by every call and never changed in place, so a reference to it is a snapshot. */
  state: State = { prekeys: [], peers: new Map() };
  /** Seconds since 1970. */
  now: number;
  random: Random = randomBytes;
  rekeyInterval = 0;

  constructor({ name, kem, seed = randomBytes(64), prekey, now }: Options) {
    this.#pair = keyPair(kem, seed);
    this.identity = { kem, key: this.#pair.publicKey, name };
    this.now = now ?? Math.floor(Date.now() / 1000);
    if (prekey) this.state.prekeys.push(this.#makePrekey(prekey.seed, prekey.expiry));
  }

  card(): Bytes {
    return this.#transact(({ identity, handedOut }) => encodeCard({ identity, prekey: handedOut }));
  }

  addCard(card: Bytes): Identity {
    const { identity, prekey } = parseCard(card);
    return this.#transact((_, peers) => {
      const peer = peers.get(hex(fingerprint(identity))) ?? newPeer(identity);
      if (!current(peer)) peer.prekey = prekey;
      peers.set(hex(fingerprint(identity)), peer);
      return identity;
    });
  }

  wrap(to: Identity, content: Bytes, context: Bytes = EMPTY): Bytes {
    return this.#transact((self, peers) =>
      send(self, peers.get(hex(fingerprint(to))) ?? reject('unknown_contact'), content, context),
    );
  }

  open(message: Bytes, context: Bytes = EMPTY): Opened {
    const outcome = this.#transact((self, peers) => receive(self, peers, message, context));
    return typeof outcome === 'string' ? reject(outcome) : outcome;
  }

  /** Keeps each peer's identity and prekey, and our own prekeys with their records. */
  forgetSessions(): void {
    this.#transact((_, peers) => {
      for (const [id, { identity, prekey }] of peers) {
        peers.set(id, { ...newPeer(identity), prekey });
      }
    });
  }

  #makePrekey(seed: Bytes, expiry: number): OwnPrekey {
    const pair = keyPair(this.identity.kem, seed);
    return { key: pair.publicKey, expiry, pair, records: [] };
  }

  #transact<T>(work: (self: Self, peers: Map<string, Peer>) => T): T {
    const { identity, now, random, rekeyInterval } = this;
    const { peers, prekeys: all } = structuredClone(this.state);
    const prekeys = all.filter(({ expiry }) => now < expiry + 32 * DAY);
    let handedOut = prekeys.find(({ expiry }) => expiry - now > 30 * DAY);
    if (!handedOut) prekeys.push((handedOut = this.#makePrekey(random(64), now + 60 * DAY)));

    const self = { identity, pair: this.#pair, prekeys, handedOut, rekeyInterval, now, random };
    for (const peer of peers.values()) age(peer, now);
    const result = work(self, peers);
    for (const peer of peers.values()) age(peer, now);
    this.state = { prekeys, peers };
    return result;
  }
}
