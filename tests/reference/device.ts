// A device that speaks docs/protocol.md. It wipes nothing and keeps nothing safe: for tests only.
import { randomBytes } from '@noble/hashes/utils.js';

import { age } from './ageing.ts';
import { decryptBundle, encodeBundle, encryptBundle, isBundle } from './bundle.ts';
import { linkNumber, parseBundle, type Bundle } from './bundle.ts';
import { encodeCard, idOf, parseCard, type Card, type Identity } from './card.ts';
import { trustedKeys, type Contact, type Key } from './contact.ts';
import { keyPair, type Kem, type KeyPair } from './kem.ts';
import { hearFrom, newDirectory, takeBundle, vouchFor, type Directory } from './linking.ts';
import { LIMITS } from './message.ts';
import { EMPTY, join, Reader, reject, Rejected, u8, utf8 } from './notation.ts';
import type { Bytes, Random } from './notation.ts';
import { receive, type Opened } from './receive.ts';
import { listingOf, owe, takeIds, tell } from './roster.ts';
import { send } from './send.ts';
import { current, newPeer, type OwnPrekey, type Peer, type Self } from './state.ts';

export const DAY = 86_400;

const WRAPPED_STREAM = 0x85;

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
  directory: Directory;
}

/** Gives each pinned key a peer, and both of them the prekey that the peer's sessions last took. */
function matchPeers({ contacts }: Directory, peers: Map<string, Peer>): void {
  for (const key of contacts.flatMap(({ keys }) => keys)) {
    if (!key.identity) continue;
    const peer = peers.get(key.id) ?? newPeer(key.identity);
    key.prekey = peer.prekey ??= key.prekey;
    peers.set(key.id, peer);
  }
}

export class ReferenceDevice {
  readonly identity: Identity;
  readonly #pair: KeyPair;
  /** Replaced by every call and never changed in place, so a reference to it is a snapshot. */
  state: State = { prekeys: [], peers: new Map(), directory: newDirectory() };
  /** Seconds since 1970. */
  now: number;
  random: Random = randomBytes;
  rekeyInterval = 0;
  /** If set, it goes in every frame as extension 5, in place of what D4 would put there. */
  forcedStatements: Bytes | undefined;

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
      const peer = peers.get(idOf(identity)) ?? newPeer(identity);
      if (!current(peer)) peer.prekey = prekey;
      peers.set(idOf(identity), peer);
      return identity;
    });
  }

  wrap(to: Identity, content: Bytes, context: Bytes = EMPTY): Bytes {
    return this.#transact((self, peers, { roster }) => {
      const peer = peers.get(idOf(to)) ?? reject('unknown_contact');
      return send(self, peer, content, context, ({ id, sending }) => {
        if (this.forcedStatements || sending.epoch === 0) return this.forcedStatements;
        return tell(peer.telling, roster, idOf(this.identity), id);
      });
    });
  }

  open(message: Bytes, context: Bytes = EMPTY): Opened {
    return this.#open(message, join(u8(0), context));
  }

  /** Opens a message, or our entry of a wrapped stream (docs/formats.md), whose body is not read. */
  openEntry(message: Bytes): Opened {
    const reader = new Reader(message);
    if (reader.unsigned(1) !== WRAPPED_STREAM) return this.open(message);
    const binding = join(u8(1), reader.take(2));
    const entries = new Reader(reader.take(reader.unsigned(4)));
    while (entries.left > 0) {
      try {
        return this.#open(entries.sized(LIMITS.message), binding);
      } catch (error) {
        const isAnothers =
          error instanceof Rejected && ['wrong_recipient', 'unknown_session'].includes(error.code);
        if (!isAnothers) throw error;
      }
    }
    return reject('wrong_recipient');
  }

  /** D6: the keys that a message with content is wrapped for. */
  recipients(contact: Contact): Identity[] {
    const trusted = trustedKeys(contact);
    if (contact.keys.every(({ identity }) => !identity)) reject('no_card');
    if (trusted.length === 0) reject('identity_changed');
    const ready = trusted.filter((key) => key.own > 0 || this.#isReachable(key));
    return (ready.length > 0 ? ready : trusted).flatMap(({ identity }) => identity ?? []);
  }

  /** Checks all that `link` would, and changes nothing. Only a card yields a bundle. */
  prepareLink(cardOrBundle: Bytes): { bundle: Bytes; number: string } {
    const { state, rekeyInterval } = this;
    this.link(cardOrBundle);
    Object.assign(this, { state, rekeyInterval });
    if (isBundle(cardOrBundle)) {
      return { bundle: EMPTY, number: linkNumber(this.identity, cardOrBundle) };
    }
    const { identity } = parseCard(cardOrBundle);
    const bundle = encryptBundle(identity, encodeBundle(this.#bundleFor(identity)), this.random);
    return { bundle, number: linkNumber(identity, bundle) };
  }

  /** D1 given a card, and D2 given a bundle. */
  link(cardOrBundle: Bytes): void {
    const bundle = isBundle(cardOrBundle) && parseBundle(this.decryptBundle(cardOrBundle));
    this.change((directory) => {
      if (bundle) takeBundle(directory, this.identity, bundle);
      else vouchFor(directory.roster, this.identity, parseCard(cardOrBundle));
    });
    if (bundle) this.rekeyInterval = bundle.rekeyInterval;
  }

  decryptBundle(bundle: Bytes): Bytes {
    return decryptBundle(this.identity, this.#pair, bundle);
  }

  /** Changes the roster or the contacts, wholly or not at all. */
  change(work: (directory: Directory) => void): void {
    this.#transact((_self, _peers, directory) => {
      work(directory);
    });
  }

  /** Makes the next message to that peer offer a new session. */
  repair(id: string): void {
    this.#transact((_, peers) => {
      (peers.get(id) ?? reject('unknown_contact')).repair = true;
    });
  }

  forgetPeer(id: string): void {
    this.#transact((_, peers) => peers.delete(id));
  }

  /** Keeps each peer's identity and prekey, and our own prekeys with their records. */
  forgetSessions(): void {
    this.#transact((_, peers) => {
      for (const [id, { identity, prekey }] of peers) {
        peers.set(id, { ...newPeer(identity), prekey });
      }
    });
  }

  #open(message: Bytes, binding: Bytes): Opened {
    const outcome = this.#transact((self, peers, directory) => {
      const opened = receive(self, peers, message, binding);
      if (typeof opened === 'string' || !opened.said) return opened;
      const { sender, said } = opened;
      const { telling } = peers.get(idOf(sender)) ?? reject('internal');
      takeIds(telling, directory.roster, said.session, said.ids);
      owe(telling, hearFrom(directory, this.identity, sender, said));
      return opened;
    });
    return typeof outcome === 'string' ? reject(outcome) : outcome;
  }

  #isReachable({ id }: Key): boolean {
    const { prekey, sessions = [] } = this.state.peers.get(id) ?? {};
    return this.now < (prekey?.expiry ?? 0) || sessions.some(({ state }) => state !== 'initiating');
  }

  #bundleFor(to: Identity): Bundle {
    return this.#transact(({ identity, handedOut, rekeyInterval }, _, directory) => {
      const { roster, contacts, defaultPolicy } = directory;
      const others = listingOf(roster).vouched.filter((id) => id !== idOf(to));
      return {
        maker: { identity, prekey: handedOut },
        siblings: others.flatMap((id): Card | [] => roster.vouched.get(id) ?? []),
        retired: roster.retired,
        defaultPolicy,
        rekeyInterval,
        contacts: contacts.toSorted((a, b) => Buffer.compare(utf8(a.name), utf8(b.name))),
      };
    });
  }

  #makePrekey(seed: Bytes, expiry: number): OwnPrekey {
    const pair = keyPair(this.identity.kem, seed);
    return { key: pair.publicKey, expiry, pair, records: [] };
  }

  #transact<T>(work: (self: Self, peers: Map<string, Peer>, directory: Directory) => T): T {
    const { identity, now, random, rekeyInterval } = this;
    const { peers, directory, prekeys: all } = structuredClone(this.state);
    const prekeys = all.filter(({ expiry }) => now < expiry + 32 * DAY);
    let handedOut = prekeys.find(({ expiry }) => expiry - now > 30 * DAY);
    if (!handedOut) prekeys.push((handedOut = this.#makePrekey(random(64), now + 60 * DAY)));

    const self = { identity, pair: this.#pair, prekeys, handedOut, rekeyInterval, now, random };
    for (const peer of peers.values()) age(peer, now);
    const result = work(self, peers, directory);
    matchPeers(directory, peers);
    for (const peer of peers.values()) age(peer, now);
    this.state = { prekeys, peers, directory };
    return result;
  }
}
