// One device of either implementation, as the tests of linking see it.
import assert from 'node:assert/strict';

import { Device } from 'pqwrap';

import { parseBundle, type Bundle } from './bundle.ts';
import { idOf, parseCard } from './card.ts';
import {
  addKey,
  isInGoodStanding,
  isRetired,
  isTrusted,
  keyOf,
  Level,
  levelOf,
} from './contact.ts';
import { newContact, removeKey, verifyKey, type Contact, type Key } from './contact.ts';
import { ReferenceDevice } from './device.ts';
import type { Kem } from './kem.ts';
import { findPinned } from './linking.ts';
import { binaryCard } from './native-side.ts';
import { reject, utf8, type Bytes } from './notation.ts';
import { hasAcknowledged, listingOf, retire, type Listing } from './roster.ts';

export interface Party {
  readonly id: string;
  readonly card: Bytes;
  add(name: string, card: Bytes): void;
  verify(name: string, id: string): void;
  remove(name: string, id: string): void;
  prepareLink(cardOrBundle: Bytes): { bundle: Bytes; number: string };
  link(cardOrBundle: Bytes): void;
  retire(id: string): void;
  roster(): Listing;
  /** The fingerprints of those who have not acknowledged all of the roster. */
  unheard(): string[];
  /** The messages that together reach all of the contact's trusted devices. */
  write(name: string): Bytes[];
  /** Returns the sender's trust. */
  open(message: Bytes): string;
}

export type MakeParty = (name: string, kem?: Kem) => Party;

/** Rekeying is tested elsewhere, and would take most of the time here. */
const RARELY = 1000;

export class NativeParty implements Party {
  readonly device: Device;
  readonly id: string;
  readonly card: Bytes;

  constructor(name: string, kem: Kem = 'ml-kem-768') {
    this.device = Device.create({ name, kem });
    this.device.setRekeyInterval(RARELY);
    this.id = this.device.identity().fingerprint;
    this.card = binaryCard(this.device);
  }

  add(name: string, card: Bytes): void {
    this.device.addContact(name, card, { anotherDevice: true });
  }

  verify(name: string, id: string): void {
    this.device.verify(name, id);
  }

  remove(name: string, id: string): void {
    this.device.remove(name, id);
  }

  prepareLink(cardOrBundle: Bytes): { bundle: Bytes; number: string } {
    const { bundle, number } = this.device.prepareLink(cardOrBundle);
    return { bundle, number: number.replaceAll(' ', '') };
  }

  link(cardOrBundle: Bytes): void {
    this.device.link(cardOrBundle);
  }

  retire(id: string): void {
    this.device.retire(id);
  }

  roster(): Listing {
    const { linked, retired } = this.device.ownDevices();
    return {
      vouched: linked.map(({ fingerprint }) => fingerprint).sort(),
      retired: retired.sort(),
    };
  }

  unheard(): string[] {
    return this.device.ownDevices().unheard.map(({ device }) => device.fingerprint);
  }

  write(name: string): Bytes[] {
    return [this.device.wrap(name, utf8('hello'))];
  }

  open(message: Bytes): string {
    return this.device.open(message).trust;
  }
}

export class ReferenceParty implements Party {
  readonly device: ReferenceDevice;
  readonly id: string;
  readonly card: Bytes;

  constructor(name: string, kem: Kem = 'ml-kem-768', seed?: Bytes) {
    this.device = new ReferenceDevice({ name, kem, ...(seed && { seed }) });
    this.device.rekeyInterval = RARELY;
    this.id = idOf(this.device.identity);
    this.card = this.device.card();
  }

  add(name: string, card: Bytes): void {
    this.device.change(({ contacts }) => {
      if (contacts.every((contact) => contact.name !== name)) contacts.push(newContact(name));
      addKey(named(contacts, name), parseCard(card));
    });
    this.device.addCard(card);
  }

  verify(name: string, id: string): void {
    const { disputed, keys } = named(this.device.state.directory.contacts, name);
    this.#choose(name, id, verifyKey);
    for (const key of keys) if (disputed && key.identity) this.device.repair(key.id);
  }

  remove(name: string, id: string): void {
    this.#choose(name, id, removeKey, isRetired);
    this.device.forgetPeer(id);
  }

  prepareLink(cardOrBundle: Bytes): { bundle: Bytes; number: string } {
    return this.device.prepareLink(cardOrBundle);
  }

  link(cardOrBundle: Bytes): void {
    this.device.link(cardOrBundle);
  }

  retire(id: string): void {
    this.device.change(({ roster }) => {
      retire(roster, id);
    });
  }

  roster(): Listing {
    const { vouched, retired } = listingOf(this.device.state.directory.roster);
    return { vouched, retired: retired.toSorted() };
  }

  unheard(): string[] {
    const { peers, directory } = this.device.state;
    return [...peers]
      .filter(([, { telling }]) => !hasAcknowledged(telling, directory.roster))
      .map(([id]) => id);
  }

  write(name: string): Bytes[] {
    const recipients = this.device.recipients(named(this.device.state.directory.contacts, name));
    return recipients.map((identity) => this.device.wrap(identity, utf8('hello')));
  }

  open(message: Bytes): string {
    const { sender, confirmed } = this.device.openEntry(message);
    const pinned = findPinned(this.device.state.directory, sender);
    if (!pinned) return 'unknown';
    const { contact, key } = pinned;
    if (!isTrusted(contact, key)) return 'changed';
    if (!confirmed || !isInGoodStanding(contact, key)) return 'unconfirmed';
    return levelOf(contact, key) === Level.verified ? 'verified' : 'pinned';
  }

  #choose(
    name: string,
    id: string,
    choice: (contact: Contact, key: Key) => void,
    needsNoIdentity: (key: Key) => boolean = () => false,
  ): void {
    this.device.change(({ contacts }) => {
      const contact = named(contacts, name);
      const key = keyOf(contact, id);
      choice(
        contact,
        key && (key.identity || needsNoIdentity(key)) ? key : reject('unknown_contact'),
      );
    });
  }
}

const named = (contacts: Contact[], name: string): Contact =>
  contacts.find((contact) => contact.name === name) ?? reject('unknown_contact');

/** What `work` returns, or the code with which either implementation refuses it. */
export function attempt<T>(work: () => T): T | string {
  try {
    return work();
  } catch (error) {
    const isRefusal = error instanceof Error && !(error instanceof assert.AssertionError);
    if (isRefusal && 'code' in error) return String(error.code);
    throw error;
  }
}

const inspector = new ReferenceParty('Inspector');

/** All that the party would put in a bundle, which shows every fact of D5. */
export const contentsOf = (party: Party): Bundle =>
  parseBundle(inspector.device.decryptBundle(party.prepareLink(inspector.card).bundle));

/** D1 and D2, with the user's comparison between them. */
export function link(old: Party, fresh: Party): void {
  const { bundle, number } = old.prepareLink(fresh.card);
  old.link(fresh.card);
  assert.equal(fresh.prepareLink(bundle).number, number);
  fresh.link(bundle);
}

/** Gives the trust with which each reader opens one of the messages, or null if none is for it. */
export function deliver(messages: Bytes[], ...readers: Party[]): (string | null)[] {
  return readers.map((reader) => {
    const outcomes = messages.map((message) => attempt(() => reader.open(message)));
    return outcomes.find((each) => !/^(wrong_recipient|unknown_session)$/.test(each)) ?? null;
  });
}
