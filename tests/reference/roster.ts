// "The roster (D3)" and "Telling (D4)" in docs/protocol.md. Fingerprints and ids are kept in hex.
import { encodeIdentity, encodePrekey, idOf, readIdentity, readPrekey, type Card } from './card.ts';
import { KEMS } from './kem.ts';
import { LIMITS } from './message.ts';
import { counted, H, hex, isAscending, join, L, parse, readCounted, reject } from './notation.ts';
import { sized, u8, unhex, type Bytes, type Reader } from './notation.ts';
import { backoffAllows } from './state.ts';

export const MOST = { vouched: 8, retired: 32, siblings: 3, ids: 9 };

const VOUCHES = 1;
const RETIRES = 2;

export interface Roster {
  /** By fingerprint. */
  vouched: Map<string, Card>;
  /** The oldest first. */
  retired: string[];
}

/** A roster as it is sent. */
export interface Listing {
  vouched: string[];
  retired: string[];
}

export interface Statements extends Listing {
  siblings: Card[];
  ids: string[];
}

/** What a device remembers of one peer for D4. */
export interface Telling {
  session?: string;
  lastSent?: string;
  acknowledged: { roster?: string; siblings: string[] };
  backoff: number;
  owed: string[];
}

export const isEmpty = ({ vouched, retired }: Listing): boolean =>
  vouched.length + retired.length === 0;

function encodeRoster({ vouched, retired }: Listing): Bytes {
  const kindOf = (id: string) => (vouched.includes(id) ? VOUCHES : RETIRES);
  return counted([...vouched, ...retired].sort().map((id) => join(u8(kindOf(id)), unhex(id))));
}

function readRoster(reader: Reader): Listing {
  const entries = readCounted(reader, MOST.vouched + MOST.retired, () => ({
    kind: reader.unsigned(1),
    id: hex(reader.take(32)),
  }));
  const having = (kind: number) => entries.filter((each) => each.kind === kind).map(({ id }) => id);
  const [vouched, retired] = [having(VOUCHES), having(RETIRES)];
  if (vouched.length + retired.length < entries.length) reject('malformed');
  if (!isAscending(entries.map(({ id }) => id))) reject('malformed');
  if (vouched.length > MOST.vouched || retired.length > MOST.retired) reject('too_large');
  return { vouched, retired };
}

export const rosterId = (listing: Listing): string =>
  hex(H(L('roster'), encodeRoster(listing)).slice(0, 8));

export const siblingId = (fingerprint: string): string => fingerprint.slice(0, 16);

export const listingOf = ({ vouched, retired }: Roster): Listing => ({
  vouched: [...vouched.keys()].sort(),
  retired,
});

export const encodeSibling = ({ identity, prekey }: Card): Bytes =>
  sized(join(encodeIdentity(identity), encodePrekey(prekey)));

export function parseSibling(bytes: Bytes): Card {
  return parse(bytes, (reader) => {
    const identity = readIdentity(reader);
    return { identity, prekey: readPrekey(reader, identity.kem) };
  });
}

export function encodeStatements(statements: Statements): Bytes {
  const { siblings, ids } = statements;
  return join(
    encodeRoster(statements),
    counted(siblings.map(encodeSibling)),
    counted(ids.map((id) => unhex(id))),
  );
}

const hasUnknownKem = (sibling: Bytes): boolean =>
  sibling.length > 0 && Object.values(KEMS).every(({ id }) => id !== sibling[0]);

export function parseStatements(bytes: Bytes): Statements {
  return parse(bytes, (reader) => {
    const listing = readRoster(reader);
    const siblings = readCounted(reader, MOST.siblings, () => reader.sized(LIMITS.extensions))
      .filter((sibling) => !hasUnknownKem(sibling))
      .map(parseSibling);
    if (siblings.some(({ identity }) => !listing.vouched.includes(idOf(identity)))) {
      reject('malformed');
    }
    return { ...listing, siblings, ids: readCounted(reader, MOST.ids, () => hex(reader.take(8))) };
  });
}

/** D3 */
export function retire(roster: Roster, id: string): void {
  roster.vouched.delete(id);
  if (!roster.retired.includes(id)) roster.retired = [...roster.retired, id].slice(-MOST.retired);
}

const untold = ({ acknowledged }: Telling, roster: Roster): string[] =>
  listingOf(roster).vouched.filter((id) => !acknowledged.siblings.includes(siblingId(id)));

/** D4: the extension for the next frame of `session`, if it has one. */
export function tell(
  telling: Telling,
  roster: Roster,
  us: string,
  session: string,
): Bytes | undefined {
  const listing = listingOf(roster);
  const id = rosterId(listing);
  if (telling.session !== session) telling.acknowledged = { siblings: [] };
  if (telling.session !== session || telling.lastSent !== id) telling.backoff = 0;
  telling.session = session;
  telling.lastSent = id;

  const waiting = untold(telling, roster);
  const isTurn =
    waiting.length > 0 && (backoffAllows(++telling.backoff) || roster.retired.includes(us));
  const taken = isTurn ? waiting.slice(0, MOST.siblings) : [];
  const siblings = taken.flatMap((each) => roster.vouched.get(each) ?? []);

  const isNews = isTurn || telling.acknowledged.roster !== id;
  const told = isNews ? listing : { vouched: [], retired: [] };
  const ids = telling.owed.splice(0);
  return isEmpty(told) && ids.length === 0
    ? undefined
    : encodeStatements({ ...told, siblings, ids });
}

/** D4: the ids that have arrived in a frame of `session`. */
export function takeIds(telling: Telling, roster: Roster, session: string, ids: string[]): void {
  if (telling.session !== session) return;
  const id = rosterId(listingOf(roster));
  if (ids.includes(id)) telling.acknowledged.roster = id;
  const siblings = untold(telling, roster).map(siblingId);
  telling.acknowledged.siblings.push(...siblings.filter((each) => ids.includes(each)));
}

/** D5, step 5. */
export function owe(telling: Telling, ids: string[]): void {
  telling.owed = [...new Set([...telling.owed, ...ids])].slice(-MOST.ids);
}

export const hasAcknowledged = (telling: Telling, roster: Roster): boolean =>
  telling.acknowledged.roster === rosterId(listingOf(roster)) &&
  untold(telling, roster).length === 0;
