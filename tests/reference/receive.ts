// Receiving (M2) in docs/protocol.md.
import { fingerprint, type Identity } from './card.ts';
import { takeKey } from './chains.ts';
import { checkOpening, checkReply, respond } from './handshake.ts';
import { decryptFrame, Extension, hasTag, Kind, parseMessage, Role } from './message.ts';
import type { IncomingRider, Message } from './message.ts';
import { equal, H, hex, reject, type Bytes } from './notation.ts';
import { takePrekeySteps, takeRekeyStep } from './rekey.ts';
import { parseStatements, type Statements } from './roster.ts';
import { current, endFifth, knows, live, newPeer, nextRank } from './state.ts';
import { responding, retireLive, sessionOf } from './state.ts';
import type { Established, Peer, Self } from './state.ts';

const MAX_DIGESTS = 2048;

export interface Opened {
  content: Bytes;
  sender: Identity;
  confirmed: boolean;
  /** The statements that count, and the session that brought them. */
  said?: Statements & { session: string };
}

/** Failures after which the riders still take effect. Any other is thrown. */
export type NoKey = 'out_of_step' | 'unknown_prekey' | 'unknown_session';

/** One message's work on one peer. */
class Reception {
  readonly #self: Self;
  readonly #peer: Peer;
  readonly #heard = new Set<string>();
  #pinged = false;
  #madeProgress = false;

  constructor(self: Self, peer: Peer) {
    this.#self = self;
    this.#peer = peer;
  }

  handle(message: Message, digest: string, binding: Bytes): Opened | NoKey {
    const peer = this.#peer;
    if (sessionOf(peer, message.session)?.role === message.role) reject('own_message');
    for (const rider of message.riders) {
      if (rider.kind === Kind.opening) this.#opening(rider);
      else if (rider.kind === Kind.reply) this.#reply(rider);
      else this.#ping(rider);
    }

    const opened = this.#frame(message, binding);
    if (opened) peer.digests = [...peer.digests, digest].slice(-MAX_DIGESTS);
    else if (peer.digests.includes(digest)) reject('already_opened');
    const outcome = opened ?? this.#noKey(message);

    endFifth(peer, 'confirmed');
    if (endFifth(peer, 'responding')) peer.repair = true;
    for (const session of peer.sessions) {
      if (session.state !== 'confirmed' || session === current(peer)) continue;
      if (this.#heard.has(session.id)) session.owesPing = true;
    }
    return outcome;
  }

  #confirm(session: Established): void {
    session.state = 'confirmed';
    session.peerConfirmed = session.role === Role.responder;
    retireLive(this.#peer);
    this.#peer.repair = false;
  }

  #opening(rider: IncomingRider): void {
    const peer = this.#peer;
    const kept = sessionOf(peer, rider.session);
    if (kept?.state === 'responding') kept.backoff = 0;
    if (kept?.state === 'confirmed') this.#heard.add(kept.id);
    if (knows(peer, rider.session)) return;

    const opening = checkOpening(this.#self, rider);
    if (!equal(fingerprint(opening.from), fingerprint(peer.identity))) {
      reject('authentication_failed');
    }
    if (opening.prekey?.records.includes(opening.id)) return;
    opening.prekey?.records.push(opening.id);

    const hasRival = responding(peer).length > 0 && !current(peer);
    peer.sessions.push(respond(this.#self, opening, Math.max(opening.rank, nextRank(peer))));
    if (hasRival) peer.repair = true;
    this.#madeProgress = true;
  }

  #reply(rider: IncomingRider): void {
    const peer = this.#peer;
    const kept = sessionOf(peer, rider.session);
    if (kept?.state === 'initiating') {
      const session = checkReply(this.#self, kept, rider);
      peer.sessions[peer.sessions.indexOf(kept)] = session;
      this.#confirm(session);
      this.#madeProgress = true;
    }
    if (kept && kept.state !== 'responding') this.#heard.add(kept.id);
  }

  #ping(rider: IncomingRider): void {
    const kept = sessionOf(this.#peer, rider.session);
    if (!kept) return;
    this.#pinged = true;
    this.#giveUp(kept.id);
    if (kept.state === 'responding' && hasTag(rider, kept.link, Role.initiator))
      this.#confirm(kept);
  }

  #giveUp(id: string): void {
    if (live(this.#peer)?.id !== id) return;
    retireLive(this.#peer);
    this.#peer.repair = true;
  }

  #frame(message: Message, binding: Bytes): Opened | undefined {
    const peer = this.#peer;
    const session = sessionOf(peer, message.session);
    if (!session || session.state === 'initiating') return undefined;
    if (session.role === message.role) reject('own_message');
    const found = takeKey(session.receiving, message);
    if (!found) return undefined;

    const { extensions, content } = decryptFrame(found.key, message, binding);
    this.#heard.add(session.id);
    if (message.epoch === 0) {
      if (session.withoutPrekey && content.length > 0) reject('malformed');
      return { content, sender: peer.identity, confirmed: false };
    }
    if (session.state === 'responding') this.#confirm(session);
    if (message.riders.every((rider) => rider.session !== session.id)) session.peerConfirmed = true;
    takeRekeyStep(this.#self, peer, session, message.epoch, extensions);
    if (found.fresh) takePrekeySteps(peer, session, extensions);
    const statements = extensions.get(Extension.statements);
    const said = statements && { ...parseStatements(statements), session: session.id };
    return { content, sender: peer.identity, confirmed: true, ...(said && { said }) };
  }

  #noKey(message: Message): NoKey {
    const peer = this.#peer;
    const session = sessionOf(peer, message.session);
    if (!session) {
      const hasEnded = peer.ended.includes(message.session);
      if ((this.#pinged || hasEnded) && !this.#madeProgress) peer.repair = true;
      return 'unknown_session';
    }
    if (session.state === 'responding' && session.lacksEpoch0 && message.epoch === 0) {
      return 'unknown_prekey';
    }
    this.#giveUp(session.id);
    if (session.state !== 'confirmed' || session === current(peer)) peer.repair = true;
    else this.#heard.add(session.id);
    return 'out_of_step';
  }
}

function findPeer(self: Self, peers: Map<string, Peer>, message: Message): Peer {
  for (const { session } of [message, ...message.riders]) {
    const peer = [...peers.values()].find((each) => knows(each, session));
    if (peer) return peer;
  }
  const opening = message.riders.find(({ kind }) => kind === Kind.opening);
  const { from } = checkOpening(self, opening ?? reject('unknown_session'));
  const peer = peers.get(hex(fingerprint(from))) ?? newPeer(from);
  peers.set(hex(fingerprint(from)), peer);
  return peer;
}

/** `peers` is by fingerprint. If this throws, the caller must discard what it changed. */
export function receive(
  self: Self,
  peers: Map<string, Peer>,
  bytes: Bytes,
  binding: Bytes,
): Opened | NoKey {
  const message = parseMessage(bytes);
  const reception = new Reception(self, findPeer(self, peers, message));
  return reception.handle(message, hex(H(bytes).slice(0, 16)), binding);
}
