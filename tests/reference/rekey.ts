// "Rekeying" in docs/protocol.md: R1 to R3, and announcing prekeys (P1, P2).
import { encodePrekey, prekeyId, readPrekey } from './card.ts';
import { deriveEpoch, type Chain } from './chains.ts';
import { checkedKey, decapsulate, encapsulate, KEMS, keyPair } from './kem.ts';
import { Extension, type Extensions } from './message.ts';
import { hex, L, MAC, parse, reject, u32, unhex, type Bytes } from './notation.ts';
import { backoffAllows, current, type Established, type Peer, type Self } from './state.ts';

const ofSize = (value: Bytes, size: number): Bytes =>
  value.length === size ? value : reject('malformed');

/** Returns our chain of the next epoch. */
function deriveNext(session: Established, ss: Bytes, offered: Bytes, ct: Bytes): Chain {
  const epoch = session.sending.epoch + 1;
  const secret = MAC(session.root, L('rekey'), u32(epoch), ss, offered, ct);
  const { root, ours, theirs } = deriveEpoch(secret, epoch, session.role);
  session.root = root;
  session.receiving.upcoming = theirs;
  return ours;
}

function sendOn(session: Established, chain: Chain): void {
  session.previous = session.sending.counter;
  session.sending = chain;
}

export function addRekeyStep(self: Self, session: Established, extensions: Extensions): void {
  if (session.rekey.state === 'due' && session.rekey.count++ >= self.rekeyInterval) {
    const pair = keyPair(self.identity.kem, self.random(64));
    session.rekey = { state: 'offering', sent: 0, pair };
  }
  const { rekey } = session;
  if (rekey.state === 'offering' && backoffAllows(++rekey.sent)) {
    extensions.set(Extension.offer, rekey.pair.publicKey);
  } else if (rekey.state === 'answering' && backoffAllows(++rekey.sent)) {
    extensions.set(Extension.answer, rekey.ct);
  }
}

export function takeRekeyStep(
  self: Self,
  peer: Peer,
  session: Established,
  epoch: number,
  extensions: Extensions,
): void {
  const { rekey } = session;
  const inOurEpoch = epoch === session.sending.epoch;
  const offer = extensions.get(Extension.offer);
  const answer = extensions.get(Extension.answer);

  if (rekey.state === 'due') {
    rekey.count++;
  } else if (rekey.state === 'answering' && epoch === rekey.next.epoch) {
    sendOn(session, rekey.next);
    session.rekey = { state: 'due', count: 0 };
  } else if (rekey.state === 'waiting' && offer && inOurEpoch) {
    const { kem } = peer.identity;
    const { ct, ss } = encapsulate(kem, checkedKey(kem, ofSize(offer, KEMS[kem].key)), self.random);
    session.rekey = { state: 'answering', sent: 0, ct, next: deriveNext(session, ss, offer, ct) };
  } else if (rekey.state === 'offering' && answer && inOurEpoch) {
    const { kem } = self.identity;
    const ss = decapsulate(kem, rekey.pair, ofSize(answer, KEMS[kem].ciphertext));
    sendOn(session, deriveNext(session, ss, rekey.pair.publicKey, answer));
    session.rekey = { state: 'waiting' };
  }
}

export function addPrekeySteps(self: Self, session: Established, extensions: Extensions): void {
  const id = prekeyId(self.handedOut);
  const { epoch } = session.sending;
  const carried = session.announced?.id === id && session.announced.epoch === epoch;
  if (session.peerHas !== id && !carried) {
    extensions.set(Extension.prekey, encodePrekey(self.handedOut));
    session.announced = { id, epoch };
  }
  if (session.taken !== undefined) extensions.set(Extension.taken, unhex(session.taken));
  session.taken = undefined;
}

/** For a fresh frame of a confirmed session. */
export function takePrekeySteps(peer: Peer, session: Established, extensions: Extensions): void {
  const prekey = extensions.get(Extension.prekey);
  if (prekey && session === current(peer)) {
    const { kem } = peer.identity;
    peer.prekey = parse(ofSize(prekey, KEMS[kem].key + 8), (reader) => readPrekey(reader, kem));
    session.taken = prekeyId(peer.prekey);
  }
  const taken = extensions.get(Extension.taken);
  if (taken) session.peerHas = hex(ofSize(taken, 8));
}
