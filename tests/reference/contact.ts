// "Hearing (D5)" and "The user's word (D6)" in docs/protocol.md, without the Signal layer's rules.
import { idOf, type Card, type Identity, type Prekey } from './card.ts';
import { EMPTY, reject, type Bytes } from './notation.ts';
import type { Statements } from './roster.ts';

const MOST_KEYS = 64;
export const MOST_DEPTH = 8;

export const Level = { none: 0, firstUse: 1, accepted: 2, verified: 3 } as const;
export const Policy = { auto: 0, require: 1, default: 2 } as const;

export interface Key {
  /** Its fingerprint. */
  id: string;
  own: number;
  lent: number;
  depth: number;
  vouchedBy: string[];
  retiredBy: string[];
  proved: boolean;
  ousted: boolean;
  removed: boolean;
  identity: Identity | undefined;
  prekey: Prekey | undefined;
}

export interface Contact {
  name: string;
  policy: number;
  disputed: boolean;
  signal: Bytes;
  /** In order of fingerprint. */
  keys: Key[];
}

export function newContact(name: string): Contact {
  return { name, policy: Policy.default, disputed: false, signal: EMPTY, keys: [] };
}

export function newKey(id: string): Key {
  const marks = { proved: false, ousted: false, removed: false };
  const lists = { vouchedBy: [], retiredBy: [] };
  return {
    id,
    own: 0,
    lent: 0,
    depth: 0,
    ...lists,
    ...marks,
    identity: undefined,
    prekey: undefined,
  };
}

export const keyOf = (contact: Contact, id: string): Key | undefined =>
  contact.keys.find((key) => key.id === id);

/** Adds the key if the contact lacks it and has room. */
export function ensureKey(contact: Contact, id: string): Key | undefined {
  if (!keyOf(contact, id) && contact.keys.length < MOST_KEYS) {
    contact.keys = [...contact.keys, newKey(id)].sort((a, b) => (a.id < b.id ? -1 : 1));
  }
  return keyOf(contact, id);
}

export const union = (a: string[], b: string[]): string[] => [...new Set([...a, ...b])].sort();

export const isRetired = (key: Key): boolean => key.retiredBy.length > 0;

const isUsable = (key: Key): boolean => !isRetired(key) && !key.removed && !!key.identity;

export const levelOf = (contact: Contact, key: Key): number =>
  isUsable(key) && !contact.disputed ? Math.max(key.own, key.lent) : Level.none;

const depthOf = (key: Key): number => (key.lent > key.own ? key.depth : 0);

export function isTrusted(contact: Contact, key: Key): boolean {
  const level = levelOf(contact, key);
  if (level !== Level.firstUse) return level > Level.firstUse;
  return contact.keys.every(({ own, lent }) => Math.max(own, lent) <= Level.firstUse);
}

export const trustedKeys = (contact: Contact): Key[] =>
  contact.keys.filter((key) => isTrusted(contact, key));

export const isInGoodStanding = (contact: Contact, key: Key): boolean =>
  isTrusted(contact, key) && (key.proved || key.own >= Level.accepted || key.lent === 0);

export const mayVouch = (contact: Contact, key: Key): boolean =>
  isInGoodStanding(contact, key) && depthOf(key) < MOST_DEPTH;

export function cut(contact: Contact, from: string, spared: string[]): void {
  const visited = new Set([from]);
  for (const voucher of visited) {
    for (const key of contact.keys) {
      if (!key.vouchedBy.includes(voucher) || spared.includes(key.id)) continue;
      key.lent = 0;
      visited.add(key.id);
    }
  }
}

/** Raises the key to its best voucher's level, and says whether that was higher. */
function lend(contact: Contact, key: Key): boolean {
  const [best] = contact.keys
    .filter((voucher) => key.vouchedBy.includes(voucher.id) && mayVouch(contact, voucher))
    .sort((a, b) => levelOf(contact, b) - levelOf(contact, a) || depthOf(a) - depthOf(b));
  if (!best || !isUsable(key) || levelOf(contact, best) <= levelOf(contact, key)) return false;
  key.lent = levelOf(contact, best);
  key.depth = depthOf(best) + 1;
  return true;
}

export function spread(contact: Contact): void {
  while (contact.keys.some((key) => lend(contact, key)));
}

/** Step 2. */
function hearVouches(contact: Contact, speaker: Key, said: Statements, isFree: IsFree): void {
  for (const id of said.vouched.filter((each) => each !== speaker.id)) {
    const key = ensureKey(contact, id);
    if (!key) continue;
    key.vouchedBy = union(key.vouchedBy, [speaker.id]);
    const sibling = said.siblings.find(({ identity }) => idOf(identity) === id);
    if (!sibling || key.identity || isRetired(key) || key.removed) continue;
    if (isFree(sibling.identity)) Object.assign(key, sibling);
  }
  spread(contact);
}

/** Steps 3 and 4. */
function hearRetirements(contact: Contact, speaker: Key, said: Statements): void {
  const before = new Map(trustedKeys(contact).map((key) => [key, levelOf(contact, key)]));
  const authority = isInGoodStanding(contact, speaker) ? levelOf(contact, speaker) : Level.none;
  for (const id of said.retired) {
    const key = ensureKey(contact, id);
    if (!key) continue;
    key.retiredBy = union(key.retiredBy, [speaker.id]);
    cut(contact, id, [speaker.id, ...said.vouched]);
  }
  spread(contact);

  const fallen = [...before].filter(([key]) => !isTrusted(contact, key));
  for (const [key] of fallen) key.ousted = true;
  if (fallen.some(([key, level]) => key !== speaker && authority < level)) {
    for (const key of trustedKeys(contact)) key.ousted = true;
    contact.disputed = true;
  }
}

/** Whether an identity's public key is neither ours nor pinned. */
type IsFree = (identity: Identity) => boolean;

/** D5. `said` lacks our own fingerprint. Says whether to acknowledge it. */
export function hear(contact: Contact, speaker: Key, said: Statements, isFree: IsFree): boolean {
  if (!isTrusted(contact, speaker) && !speaker.ousted) return false;
  const named = [...said.vouched, ...said.retired];
  if (named.some((id) => speaker.vouchedBy.includes(id))) speaker.proved = true;
  if (mayVouch(contact, speaker)) hearVouches(contact, speaker, said, isFree);
  const wasInGoodStanding = isInGoodStanding(contact, speaker);
  hearRetirements(contact, speaker, said);
  return wasInGoodStanding && isTrusted(contact, speaker);
}

function finishChoice(contact: Contact): void {
  spread(contact);
  const listed = contact.keys.flatMap((key) => [...key.vouchedBy, ...key.retiredBy]);
  const isUnnamed = (key: Key) =>
    !key.identity && key.vouchedBy.length === 0 && !isRetired(key) && !listed.includes(key.id);
  const kept = contact.keys.filter((key) => !isUnnamed(key) || key.removed);
  const crowdedOut = kept.filter(isUnnamed).slice(0, Math.max(0, kept.length + 1 - MOST_KEYS));
  contact.keys = kept.filter((key) => !crowdedOut.includes(key));
}

/** D6: the user adds a key, which a retirement forbids and a removal does not. */
export function addKey(contact: Contact, card: Card): void {
  const key = ensureKey(contact, idOf(card.identity)) ?? reject('too_large');
  if (isRetired(key)) reject('identity_retired');
  Object.assign(key, card, { own: Math.max(key.own, Level.accepted), removed: false });
  finishChoice(contact);
}

/** D6: the user verifies a key, which settles any dispute. */
export function verifyKey(contact: Contact, key: Key): void {
  if (contact.disputed) {
    for (const each of contact.keys) {
      Object.assign(each, { own: 0, lent: 0, vouchedBy: [], proved: false, ousted: false });
    }
    key.retiredBy = [];
    contact.disputed = false;
  }
  if (isRetired(key)) reject('identity_retired');
  key.own = Level.verified;
  finishChoice(contact);
}

/** D6: the user removes a key, which no vouch or bundle undoes. */
export function removeKey(contact: Contact, key: Key): void {
  if (isTrusted(contact, key)) cut(contact, key.id, []);
  Object.assign(key, newKey(key.id), { vouchedBy: key.vouchedBy, removed: true });
  finishChoice(contact);
}
