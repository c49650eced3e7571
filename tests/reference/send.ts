// Sending (M1) in docs/protocol.md.
import { prekeyId, type Prekey } from './card.ts';
import { step } from './chains.ts';
import { initiate } from './handshake.ts';
import { encodeFront, encryptFrame, Extension, Kind, LIMITS } from './message.ts';
import type { OutgoingRider, Payload } from './message.ts';
import { EMPTY, reject, type Bytes } from './notation.ts';
import { addPrekeySteps, addRekeyStep } from './rekey.ts';
import { backoffAllows, current, endFifth, live, nextRank, responding } from './state.ts';
import type { Peer, Self, Session } from './state.ts';

const ifUsable = (self: Self, prekey?: Prekey): Prekey | undefined =>
  prekey && self.now < prekey.expiry ? prekey : undefined;

/** Steps 1 and 2. */
function startIfNeeded(self: Self, peer: Peer): void {
  const prekey = current(peer) ? undefined : ifUsable(self, peer.prekey);
  const old = live(peer);
  if (old && prekey && (!old.named || prekeyId(old.named) !== prekeyId(prekey))) {
    old.live = false;
    peer.repair = true;
  }
  if (old?.live) {
    if (peer.repair) old.backoff = 0;
  } else if (peer.repair || (!current(peer) && responding(peer).length === 0)) {
    peer.sessions.push(initiate(self, peer.identity, nextRank(peer), prekey));
    endFifth(peer, 'initiating');
  }
  peer.repair = false;
}

/** Step 3. */
function choose(self: Self, peer: Peer, content: Bytes): Session {
  const started = live(peer);
  return (
    current(peer) ??
    (ifUsable(self, started?.named) && started) ??
    responding(peer).at(-1) ??
    (content.length === 0 ? started : undefined) ??
    reject('card_expired')
  );
}

/** Step 4. */
function riderOf(session: Session, carriesFrame: boolean): OutgoingRider[] {
  const { id, link, role, body } = session;
  if (session.state === 'confirmed') {
    if (carriesFrame || !session.owesPing) return [];
    session.owesPing = false;
    return [{ kind: Kind.ping, session: id, body: EMPTY, link, role }];
  }
  if (session.state === 'initiating' && !session.live) return [];
  if (!carriesFrame && !backoffAllows(++session.backoff)) return [];
  const kind = session.state === 'initiating' ? Kind.opening : Kind.reply;
  return [{ kind, session: id, body, link, role }];
}

export function send(
  self: Self,
  peer: Peer,
  content: Bytes,
  context: Bytes,
  statementsFor: (session: Session) => Bytes | undefined,
): Bytes {
  if (content.length > LIMITS.content || context.length > LIMITS.context) reject('too_large');
  startIfNeeded(self, peer);
  const session = choose(self, peer, content);
  const riders = peer.sessions.flatMap((each) => riderOf(each, each === session));

  const payload: Payload = { extensions: new Map(), content };
  if (session.state === 'confirmed') {
    addRekeyStep(self, session, payload.extensions);
    addPrekeySteps(self, session, payload.extensions);
  }
  const statements = statementsFor(session);
  if (statements) payload.extensions.set(Extension.statements, statements);
  const { id, role, sending, previous } = session;
  const front = encodeFront({ ...sending, role, session: id, previous }, riders, payload);
  return encryptFrame(step(sending), front, context, payload, self.random);
}
