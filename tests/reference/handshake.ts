// "The handshake" in docs/protocol.md: S1 and S2, on both sides.
import { encodeIdentity, fingerprint, prekeyId, readIdentity } from './card.ts';
import type { Identity, Prekey } from './card.ts';
import { deriveEpoch, type Chain } from './chains.ts';
import { checkedKey, decapsulate, encapsulate, KEMS, keyPair } from './kem.ts';
import { hasTag, Role, type IncomingRider } from './message.ts';
import { decrypt, EMPTY, encrypt, equal, H, hex, join, L, MAC, parse } from './notation.ts';
import { Reader, reject, u32, u8, unhex, type Bytes } from './notation.ts';
import type { Established, Initiating, OwnPrekey, Self } from './state.ts';

const ZERO_NONCE = new Uint8Array(12);

/** An opening that has passed S2's checks. */
export interface Opening {
  id: string;
  from: Identity;
  ratchetKey: Bytes;
  rank: number;
  T1: Bytes;
  K1: Bytes;
  prekey: OwnPrekey | undefined;
  epoch0: Chain | undefined;
}

export const address = (identity: Identity): Bytes =>
  join(u8(KEMS[identity.kem].id), fingerprint(identity).slice(0, 2));

function step0(responder: Identity, outer: Bytes, ssIdentity: Bytes) {
  const T0 = H(L('opening'), fingerprint(responder), outer);
  const K0 = MAC(T0, ssIdentity);
  return { T0, K0, introKey: MAC(K0, L('intro')) };
}

function step1(T0: Bytes, K0: Bytes, intro: Bytes) {
  const T1 = H(L('step 1'), T0, intro);
  const K1 = MAC(T1, K0);
  return { id: hex(T1.slice(0, 8)), T1, K1, link: MAC(K1, L('link')) };
}

const chainOfEpoch0 = (K1: Bytes, ...fromPrekey: Bytes[]): Chain =>
  deriveEpoch(MAC(K1, L('first'), ...fromPrekey), 0, Role.initiator).ours;

function step2(from: { T1: Bytes; K1: Bytes }, body: Bytes, secrets: Bytes[], role: Role) {
  const secret = MAC(H(L('step 2'), from.T1, body), from.K1, ...secrets);
  const { root, ours, theirs } = deriveEpoch(secret, 1, role);
  return { role, link: MAC(secret, L('link')), root, sending: ours, theirs };
}

/** S1 */
export function initiate(self: Self, to: Identity, rank: number, named?: Prekey): Initiating {
  const identity = encapsulate(to.kem, to.key, self.random);
  const prekey = named && { ...named, ...encapsulate(to.kem, named.key, self.random) };
  const ratchet = keyPair(self.identity.kem, self.random(64));

  const outer = prekey
    ? join(address(to), u8(1), identity.ct, unhex(prekeyId(prekey)), prekey.ct)
    : join(address(to), u8(0), identity.ct);
  const { T0, K0, introKey } = step0(to, outer, identity.ss);
  const intro = join(encodeIdentity(self.identity), ratchet.publicKey, u32(rank));
  const keys = step1(T0, K0, intro);
  return {
    ...keys,
    state: 'initiating',
    role: Role.initiator,
    body: join(outer, encrypt(introKey, ZERO_NONCE, EMPTY, intro)),
    sending: prekey ? chainOfEpoch0(keys.K1, prekey.ss, prekey.key) : chainOfEpoch0(keys.K1),
    previous: 0,
    backoff: 0,
    live: true,
    named,
    ratchet,
  };
}

function readOuter(reader: Reader, us: Identity) {
  if (!equal(reader.take(3), address(us))) reject('wrong_recipient');
  const namesPrekey = reader.unsigned(1);
  if (namesPrekey > 1) reject('malformed');
  const size = KEMS[us.kem].ciphertext;
  const ctIdentity = reader.take(size);
  const named = namesPrekey === 1 ? { id: hex(reader.take(8)), ct: reader.take(size) } : undefined;
  return { ctIdentity, named, outer: reader.before };
}

function readIntro(reader: Reader) {
  const from = readIdentity(reader);
  const ratchetKey = checkedKey(from.kem, reader.take(KEMS[from.kem].key));
  return { from, ratchetKey, rank: reader.unsigned(4) };
}

/** S2: the responder's checks. */
export function checkOpening(self: Self, rider: IncomingRider): Opening {
  const { kem } = self.identity;
  const reader = new Reader(rider.body);
  const { ctIdentity, named, outer } = readOuter(reader, self.identity);
  const { T0, K0, introKey } = step0(self.identity, outer, decapsulate(kem, self.pair, ctIdentity));
  const intro = decrypt(introKey, ZERO_NONCE, EMPTY, reader.rest());
  const introduced = parse(intro, readIntro);
  const { id, T1, K1, link } = step1(T0, K0, intro);
  if (id !== rider.session || !hasTag(rider, link, Role.initiator)) reject('authentication_failed');
  if (equal(fingerprint(introduced.from), fingerprint(self.identity))) reject('own_message');

  const prekey = self.prekeys.find((own) => prekeyId(own) === named?.id);
  const epoch0 = named
    ? prekey && chainOfEpoch0(K1, decapsulate(kem, prekey.pair, named.ct), prekey.key)
    : chainOfEpoch0(K1);
  return { ...introduced, id, T1, K1, prekey, epoch0 };
}

/** S2: the reply. */
export function respond(self: Self, opening: Opening, rank: number): Established {
  const { from } = opening;
  const ratchet = encapsulate(from.kem, opening.ratchetKey, self.random);
  const initiator = encapsulate(from.kem, from.key, self.random);
  const body = join(u32(rank), ratchet.ct, initiator.ct);
  const { theirs, ...keys } = step2(opening, body, [ratchet.ss, initiator.ss], Role.responder);
  return {
    ...keys,
    state: 'responding',
    id: opening.id,
    rank,
    body,
    previous: 0,
    backoff: 0,
    receiving: { current: opening.epoch0, upcoming: theirs, skipped: [] },
    rekey: { state: 'waiting' },
    withoutPrekey: opening.prekey === undefined,
    lacksEpoch0: opening.epoch0 === undefined,
    owesPing: false,
    peerHas: opening.prekey && prekeyId(opening.prekey),
  };
}

/** S2: the initiator's side. */
export function checkReply(self: Self, session: Initiating, rider: IncomingRider): Established {
  const { kem } = self.identity;
  const { rank, secrets } = parse(rider.body, (reader) => ({
    rank: reader.unsigned(4),
    secrets: [session.ratchet, self.pair].map((pair) =>
      decapsulate(kem, pair, reader.take(KEMS[kem].ciphertext)),
    ),
  }));
  const { theirs, ...keys } = step2(session, rider.body, secrets, Role.initiator);
  if (!hasTag(rider, keys.link, Role.responder)) reject('authentication_failed');
  return {
    ...keys,
    state: 'confirmed',
    id: session.id,
    rank,
    body: EMPTY,
    previous: session.sending.counter,
    backoff: 0,
    receiving: { current: undefined, upcoming: theirs, skipped: [] },
    rekey: { state: 'due', count: 0 },
    withoutPrekey: false,
    lacksEpoch0: false,
    owesPing: false,
  };
}
