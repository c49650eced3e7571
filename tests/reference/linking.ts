// What D1, D2 and D5 in docs/protocol.md do to a device's roster and its contacts as a whole.
import type { Bundle } from './bundle.ts';
import { idOf, type Card, type Identity } from './card.ts';
import { cut, ensureKey, hear, isInGoodStanding, isRetired, Level } from './contact.ts';
import { keyOf, levelOf, mayVouch, Policy, spread, trustedKeys, union } from './contact.ts';
import type { Contact, Key } from './contact.ts';
import { equal, reject } from './notation.ts';
import { isEmpty, MOST, retire, rosterId, siblingId } from './roster.ts';
import type { Roster, Statements } from './roster.ts';

/** All that a device knows about whose key is whose. */
export interface Directory {
  roster: Roster;
  contacts: Contact[];
  defaultPolicy: number;
}

export function newDirectory(): Directory {
  return { roster: { vouched: new Map(), retired: [] }, contacts: [], defaultPolicy: Policy.auto };
}

/** Where an identity's public key is pinned. */
export function findPinned({ contacts }: Directory, identity: Identity) {
  for (const contact of contacts) {
    const key = contact.keys.find(
      (each) => each.identity && equal(each.identity.key, identity.key),
    );
    if (key) return { contact, key };
  }
  return undefined;
}

/** D5: a sender that was only vouched for goes to the contact whose voucher it names. */
function move(directory: Directory, sender: Identity, said: Statements): void {
  const key = findPinned(directory, sender)?.key;
  if (key?.id !== idOf(sender) || key.own > 0 || key.proved || key.vouchedBy.length === 0) return;
  const named = union(said.vouched, said.retired);
  if (named.some((id) => key.vouchedBy.includes(id))) return;
  for (const id of named) {
    for (const contact of directory.contacts) {
      const [voucher, there] = [keyOf(contact, id), keyOf(contact, key.id)];
      if (!voucher || !mayVouch(contact, voucher) || !there?.vouchedBy.includes(id)) continue;
      if (isRetired(there) || there.removed) continue;
      Object.assign(there, { identity: key.identity, prekey: key.prekey });
      unpin(key);
      spread(contact);
      return;
    }
  }
}

/** D5, and what D3 says of a sibling's retirements. Gives the ids to acknowledge. */
export function hearFrom(
  directory: Directory,
  us: Identity,
  sender: Identity,
  statements: Statements,
): string[] {
  move(directory, sender, statements);
  const pinned = findPinned(directory, sender);
  if (pinned?.key.id !== idOf(sender) || isEmpty(statements)) return [];
  const { contact, key } = pinned;
  const others = (ids: string[]) => ids.filter((id) => id !== idOf(us));
  const [vouched, retired] = [others(statements.vouched), others(statements.retired)];
  const isFree = (each: Identity) => !equal(each.key, us.key) && !findPinned(directory, each);

  const { vouched: siblings } = directory.roster;
  if (siblings.has(key.id) && isInGoodStanding(contact, key)) {
    for (const id of retired) if (id !== key.id) siblings.delete(id);
  }
  if (!hear(contact, key, { ...statements, vouched, retired }, isFree)) return [];

  const isDealtWith = (id: string) => {
    const sibling = keyOf(contact, id);
    return (
      id === idOf(us) ||
      (!!sibling && (!!sibling.identity || isRetired(sibling) || sibling.removed))
    );
  };
  const taken = statements.siblings.map(({ identity }) => idOf(identity)).filter(isDealtWith);
  const isUnmet = directory.contacts.some(
    (other) => other !== contact && trustedKeys(other).some(({ id }) => retired.includes(id)),
  );
  return [...(isUnmet ? [] : [rosterId(statements)]), ...taken.map(siblingId)];
}

/** D1, and the part of D2 that is like it. */
export function vouchFor(roster: Roster, us: Identity, other: Card): void {
  const id = idOf(other.identity);
  if (equal(us.key, other.identity.key)) reject('invalid_argument');
  if (roster.retired.includes(id) || roster.retired.includes(idOf(us))) reject('identity_retired');
  roster.vouched.set(id, other);
  if (roster.vouched.size > MOST.vouched) reject('too_large');
}

function mergeKey(ours: Key, theirs: Key): void {
  ours.vouchedBy = union(ours.vouchedBy, theirs.vouchedBy);
  ours.retiredBy = union(ours.retiredBy, theirs.retiredBy);
  if (ours.removed || (ours.identity && theirs.removed)) return;
  if (theirs.lent > ours.lent) ours.depth = theirs.depth;
  if (!ours.identity || theirs.own > Level.firstUse) ours.own = Math.max(ours.own, theirs.own);
  ours.lent = Math.max(ours.lent, theirs.lent);
  ours.proved ||= theirs.proved;
  ours.ousted ||= theirs.ousted;
  ours.removed ||= theirs.removed;
  ours.identity ??= theirs.identity;
  ours.prekey ??= theirs.prekey;
}

function mergeContact(ours: Contact, theirs: Contact): void {
  const sides = [ours, theirs].map((side) => ({
    retired: side.keys.filter(isRetired).map(({ id }) => id),
    trusted: trustedKeys(side).map(({ id }) => id),
  }));
  const trustedHere = trustedKeys(ours);
  sides[0]?.retired.push(...ours.keys.filter((key) => key.removed).map((key) => key.id));
  if (theirs.policy === Policy.require) ours.policy = Policy.require;
  ours.disputed ||= theirs.disputed;
  for (const key of theirs.keys) {
    const known = ensureKey(ours, key.id);
    if (known) mergeKey(known, key);
  }
  for (const { retired, trusted } of sides) for (const id of retired) cut(ours, id, trusted);
  spread(ours);
  for (const key of trustedHere) if (levelOf(ours, key) === Level.none) key.ousted = true;
}

const belongs = ({ proved, own }: Key): boolean => proved || own >= Level.accepted;

const isFirm = (key: Key): boolean =>
  key.own >= Level.accepted || (key.proved && key.lent !== Level.firstUse);

function isOnlyUs({ signal, keys }: Contact, us: Identity): boolean {
  const pinned = keys.flatMap(({ identity }) => identity ?? []);
  return signal.length === 0 && pinned.length > 0 && pinned.every(({ key }) => equal(key, us.key));
}

function findSame(directory: Directory, { signal, keys }: Contact): Contact | undefined {
  const byKey = keys
    .filter(belongs)
    .flatMap(({ identity }) => (identity && findPinned(directory, identity)) ?? [])
    .find(({ key }) => isFirm(key));
  const byAddress = (each: Contact) => signal.length > 0 && equal(each.signal, signal);
  return directory.contacts.find(byAddress) ?? byKey?.contact;
}

function unpin(key: Key): void {
  key.identity = key.prekey = undefined;
}

function takeContact(directory: Directory, us: Identity, theirs: Contact): void {
  if (isOnlyUs(theirs, us)) return;
  const ours = findSame(directory, theirs);
  for (const key of theirs.keys) {
    if (!key.identity) continue;
    if (equal(key.identity.key, us.key)) unpin(key);
    else {
      const rival = findPinned(directory, key.identity);
      if (!rival || rival.contact === ours) continue;
      unpin(belongs(key) && !isFirm(rival.key) ? rival.key : key);
    }
  }
  if (ours) {
    mergeContact(ours, theirs);
  } else {
    if (directory.contacts.some(({ name }) => name === theirs.name)) reject('name_taken');
    spread(theirs);
    directory.contacts.push(theirs);
  }
}

/** D2. If this throws, the caller must discard what it changed. */
export function takeBundle(directory: Directory, us: Identity, bundle: Bundle): void {
  const { roster } = directory;
  for (const id of bundle.retired) retire(roster, id);
  vouchFor(roster, us, bundle.maker);
  for (const sibling of bundle.siblings) {
    const isLeftOut = roster.retired.includes(idOf(sibling.identity));
    if (!isLeftOut && !equal(sibling.identity.key, us.key)) vouchFor(roster, us, sibling);
  }
  directory.defaultPolicy = Math.max(directory.defaultPolicy, bundle.defaultPolicy);
  for (const contact of bundle.contacts) takeContact(directory, us, contact);
}
