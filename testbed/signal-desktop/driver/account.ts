// A Signal account with its unmodified phone, which the mock server plays.
import { randomUUID } from 'node:crypto';

import { decodePadded, encode, pad } from '../../content.ts';
import type { Content, Proto } from '../../content.ts';
import type { Bytes } from '../../libsignal.ts';
import type { Device, Group, LocalServer, PrimaryDevice, StorageState } from './mock.ts';

/** The phone's methods that are private in the mock, or that differ in the checkout's version. */
interface PhoneInternals {
  addSingleUseKey: (to: Device, key: unknown, kind: unknown, pqRatchet?: number) => Promise<void>;
  decrypt: (...args: unknown[]) => Promise<{ content: object; envelopeType: unknown }>;
  encrypt(to: Device, content: Uint8Array, options: object): Promise<Buffer<ArrayBuffer>>;
  lock<T>(work: () => Promise<T>): Promise<T>;
}

/** libsignal 0.100 refuses a session without Signal's post-quantum ratchet; the mock leaves it off. */
const PQ_RATCHET_ON = 0;
const STORY_LIST_RECORD = 5;
const MY_STORY = '00000000-0000-0000-0000-000000000000';

/** A record for Signal's storage service, in the form that the checkout's mock takes. */
function storyList(id: string, readers: Account[]): never {
  const storyDistributionList = {
    identifier: Buffer.from(id.replaceAll('-', ''), 'hex'),
    name: id,
    recipientServiceIdsBinary: readers.map(({ phone }) => phone.device.aciBinary),
  };
  return { type: STORY_LIST_RECORD, record: { storyDistributionList } } as never;
}

/** Encodes with one of the protobuf types of the checkout's mock. */
function encodeWith(type: unknown, message: object): Bytes {
  return (type as { encode(message: object): { finish(): Bytes } }).encode(message).finish();
}

/** The bytes of one of zkgroup's objects, whose types the mock does not export. */
function serialized(object: unknown): Bytes {
  return (object as { serialize(): Bytes }).serialize();
}

/** How a phone sends. By default it goes pairwise and sealed, to the account. */
export interface Route {
  timestamp?: number;
  toPhoneIdentity?: boolean;
  bySenderKey?: boolean;
}

export class Account {
  readonly name: string;
  readonly phone: PrimaryDevice;
  readonly aci: string;
  readonly pni: string;
  /** All that the phone has decrypted, in order. */
  readonly inbox: Proto.Content[] = [];
  readonly #server: LocalServer;
  readonly #internals: PhoneInternals;
  readonly #sessions = new Set<Device>();
  readonly #sessionsByNumber = new Set<Device>();

  static async create(server: LocalServer, name: string): Promise<Account> {
    const phone = await server.api.createPrimaryDevice({ profileName: name });
    const account = new Account(server, name, phone);
    await phone.setStorageState(
      server.mock.StorageState.getEmpty()
        .updateAccount({ profileKey: serialized(phone.profileKey), givenName: name })
        .addRecord(storyList(MY_STORY, [])),
    );
    return account;
  }

  private constructor(server: LocalServer, name: string, phone: PrimaryDevice) {
    this.#server = server;
    this.name = name;
    this.phone = phone;
    this.aci = phone.device.aci;
    this.pni = String(phone.device.pni);
    const internals = (this.#internals = phone as unknown as PhoneInternals);
    const { addSingleUseKey, decrypt } = internals;
    internals.addSingleUseKey = (to, key, kind) =>
      addSingleUseKey.call(phone, to, key, kind, PQ_RATCHET_ON);
    internals.decrypt = async (from, kind, type, ciphertext) => {
      const result = await decrypt.call(phone, from, kind, type, ciphertext, PQ_RATCHET_ON);
      // A sealed envelope comes through here twice: for itself, and for what is in it.
      if (result.envelopeType === type) {
        this.inbox.push(decodePadded(pad(encodeWith(server.mock.Proto.Content, result.content))));
      }
      return result;
    };
  }

  /** Changes what the phone keeps in Signal's storage service, and tells the Desktops to fetch it. */
  async store(change: (state: StorageState) => StorageState): Promise<void> {
    const before = await this.phone.expectStorageState('the phone has stored one');
    await this.phone.setStorageState(change(before), before);
    await this.phone.sendFetchStorage({ timestamp: Date.now() });
  }

  /** Makes `other` an accepted contact, whose profile the phone knows. */
  addContact({ phone, name }: Account): Promise<void> {
    const profile = { profileKey: serialized(phone.profileKey), givenName: name };
    const identityKey = phone.publicKey.serialize();
    return this.store((state) =>
      state.addContact(phone, { ...profile, identityKey, whitelisted: true }),
    );
  }

  /** Makes `other` a contact who was found by number, and whose account is not yet known. */
  addContactByNumber({ phone }: Account): Promise<void> {
    const { PNI } = this.#server.mock.ServiceIdKind;
    return this.store((state) => state.addContact(phone, { whitelisted: true }, PNI));
  }

  addGroup(group: Group): Promise<void> {
    return this.store((state) => state.addGroup(group, { whitelisted: true }));
  }

  /** Removes a member on the server, and gives what a group update says of that. */
  async removeFromGroup(
    group: Group,
    member: Account,
  ): Promise<{ revision: number; groupChange: Bytes }> {
    const { api, mock } = this.#server;
    const { device } = this.phone;
    const revision = group.revision + 1;
    const deletedUserId = group.encryptServiceId(member.phone.device.aci);
    const result = await api.modifyGroup({
      group: await api.getGroup(serialized(group.publicParams)),
      actions: { version: revision, deleteMembers: [{ deletedUserId }] },
      aciCiphertext: group.encryptServiceId(device.aci),
      pniCiphertext: group.encryptServiceId(device.pni ?? device.aci),
    } as never);
    if (result.conflict) throw new Error('the group has changed meanwhile');
    return { revision, groupChange: encodeWith(mock.Proto.GroupChange, result.signedChange) };
  }

  /** Makes a list to which stories can be posted, and gives its id. */
  async addStoryList(readers: Account[]): Promise<string> {
    const id = randomUUID();
    await this.store((state) => state.addRecord(storyList(id, readers)));
    return id;
  }

  /** Starts a Signal session with a linked device, unless the phone has done so before. */
  async openSession(to: Device, toPhoneIdentity = false): Promise<void> {
    const { ACI, PNI } = this.#server.mock.ServiceIdKind;
    const kind = toPhoneIdentity ? PNI : ACI;
    const opened = toPhoneIdentity ? this.#sessionsByNumber : this.#sessions;
    if (opened.has(to)) return;
    opened.add(to);
    const key = await to.popSingleUseKey(kind);
    await this.#internals.lock(() => this.phone.addSingleUseKey(to, key, kind));
  }

  /** Sends any Content from the phone's address. The server's attacker can do the same. */
  async send(to: Device, content: Content | Uint8Array, route: Route = {}): Promise<void> {
    const { timestamp = Date.now(), toPhoneIdentity = false, bySenderKey = false } = route;
    const { ACI, PNI } = this.#server.mock.ServiceIdKind;
    await this.openSession(to, toPhoneIdentity);
    const options = {
      timestamp,
      serviceIdKind: toPhoneIdentity ? PNI : ACI,
      sealed: !toPhoneIdentity && to.aci !== this.aci,
      distributionId: bySenderKey ? await this.phone.sendSenderKey(to) : undefined,
    };
    const bytes = content instanceof Uint8Array ? content : encode(content);
    const envelope = await this.#internals.lock(() => this.#internals.encrypt(to, bytes, options));
    await this.#server.api.send(to, options.sealed ? this.#withoutSource(envelope) : envelope);
  }

  /** The mock names the sender even on a sealed envelope, and Desktop then sends no receipt. */
  #withoutSource(envelope: Bytes): Buffer<ArrayBuffer> {
    const { Envelope } = this.#server.mock.Proto;
    const anonymous = { sourceServiceIdBinary: null, sourceDeviceId: null };
    return Buffer.from(encodeWith(Envelope, { ...Envelope.decode(envelope), ...anonymous }));
  }
}
