import type { Address, Bytes, Libsignal, Signal } from '../libsignal.ts';
import type { Database, Table } from './database.ts';

/** The secrets of one of a device's two identities. */
export interface IdentityKeys {
  registrationId: number;
  identityKey: Bytes;
}

/** What linking gives a device. */
export interface Credentials extends Address {
  password: string;
  pni: string;
  keys: Record<'aci' | 'pni', IdentityKeys>;
}

export function credentialsIn(database: Database): Table<Credentials> {
  return database.table('credentials');
}

type Named = Signal.ProtocolAddress | string | number;

/** One kind of libsignal's records, written through to the database. */
class Records<Item extends { serialize(): Bytes }> {
  readonly #table: Table<Bytes>;
  readonly #type: { deserialize(bytes: Bytes): Item };
  readonly #saved = new Map<string, Item>();

  constructor(table: Table<Bytes>, type: { deserialize(bytes: Bytes): Item }) {
    this.#table = table;
    this.#type = type;
  }

  find(name: Named): Promise<Item | null> {
    const saved = this.#saved.get(name.toString());
    if (saved) return Promise.resolve(saved);
    const bytes = this.#table.get(name.toString());
    return Promise.resolve(bytes ? this.#type.deserialize(bytes) : null);
  }

  async get(name: Named): Promise<Item> {
    const item = await this.find(name);
    if (!item) throw new Error(`there is no record ${name.toString()}`);
    return item;
  }

  save(name: Named, item: Item): Promise<void> {
    this.#table.put(name.toString(), item.serialize());
    this.#saved.set(name.toString(), item);
    return Promise.resolve();
  }

  remove(name: Named): Promise<void> {
    this.#table.delete(name.toString());
    this.#saved.delete(name.toString());
    return Promise.resolve();
  }

  removeAll(prefix: string): void {
    for (const [key] of this.#table.entries()) if (key.startsWith(prefix)) this.#table.delete(key);
    this.#saved.clear();
  }
}

/** All six of the stores that libsignal asks its host for. */
export type Stores = Signal.SessionStore &
  Signal.IdentityKeyStore &
  Signal.PreKeyStore &
  Signal.SignedPreKeyStore &
  Signal.KyberPreKeyStore &
  Signal.SenderKeyStore &
  Pick<Store, 'forget'>;

class Store {
  readonly #identity: Signal.IdentityKeyPair;
  readonly #registrationId: number;
  readonly #unchanged: Signal.IdentityChange;
  readonly #sessions: Records<Signal.SessionRecord>;
  readonly #identities: Records<Signal.PublicKey>;
  readonly #preKeys: Records<Signal.PreKeyRecord>;
  readonly #signedPreKeys: Records<Signal.SignedPreKeyRecord>;
  readonly #kyberPreKeys: Records<Signal.KyberPreKeyRecord>;
  readonly #senderKeys: Records<Signal.SenderKeyRecord>;

  constructor(
    signal: Libsignal,
    database: Database,
    { identityKey, registrationId }: IdentityKeys,
    kind: keyof Credentials['keys'] = 'aci',
  ) {
    const table = (name: string) => database.table<Bytes>(`${kind} ${name}`);
    const privateKey = signal.PrivateKey.deserialize(identityKey);
    this.#identity = new signal.IdentityKeyPair(privateKey.getPublicKey(), privateKey);
    this.#registrationId = registrationId;
    this.#unchanged = signal.IdentityChange.NewOrUnchanged;
    this.#sessions = new Records(table('session'), signal.SessionRecord);
    // Other people's identity keys are the same, whichever of our addresses they write to.
    this.#identities = new Records(database.table('identity'), signal.PublicKey);
    this.#preKeys = new Records(table('prekey'), signal.PreKeyRecord);
    this.#signedPreKeys = new Records(table('signed prekey'), signal.SignedPreKeyRecord);
    this.#kyberPreKeys = new Records(table('kyber prekey'), signal.KyberPreKeyRecord);
    this.#senderKeys = new Records(table('sender key'), signal.SenderKeyRecord);
  }

  /** Loses every session with an account, and its sender keys. */
  forget(aci: string): void {
    this.#sessions.removeAll(aci);
    this.#senderKeys.removeAll(aci);
  }

  getSession(address: Signal.ProtocolAddress): Promise<Signal.SessionRecord | null> {
    return this.#sessions.find(address);
  }
  getExistingSessions(addresses: Signal.ProtocolAddress[]): Promise<Signal.SessionRecord[]> {
    return Promise.all(addresses.map((address) => this.#sessions.get(address)));
  }
  saveSession(address: Signal.ProtocolAddress, record: Signal.SessionRecord): Promise<void> {
    return this.#sessions.save(address, record);
  }

  getIdentityKey(): Promise<Signal.PrivateKey> {
    return Promise.resolve(this.#identity.privateKey);
  }
  getIdentityKeyPair(): Promise<Signal.IdentityKeyPair> {
    return Promise.resolve(this.#identity);
  }
  getLocalRegistrationId(): Promise<number> {
    return Promise.resolve(this.#registrationId);
  }
  getIdentity(address: Signal.ProtocolAddress): Promise<Signal.PublicKey | null> {
    return this.#identities.find(address.name());
  }
  // The mock server never changes an account's Signal identity.
  async saveIdentity(
    address: Signal.ProtocolAddress,
    key: Signal.PublicKey,
  ): Promise<Signal.IdentityChange> {
    if (!(await this.getIdentity(address))) await this.#identities.save(address.name(), key);
    return this.#unchanged;
  }
  isTrustedIdentity(): Promise<boolean> {
    return Promise.resolve(true);
  }

  getPreKey(id: number): Promise<Signal.PreKeyRecord> {
    return this.#preKeys.get(id);
  }
  savePreKey(id: number, record: Signal.PreKeyRecord): Promise<void> {
    return this.#preKeys.save(id, record);
  }
  removePreKey(id: number): Promise<void> {
    return this.#preKeys.remove(id);
  }

  getSignedPreKey(id: number): Promise<Signal.SignedPreKeyRecord> {
    return this.#signedPreKeys.get(id);
  }
  saveSignedPreKey(id: number, record: Signal.SignedPreKeyRecord): Promise<void> {
    return this.#signedPreKeys.save(id, record);
  }

  getKyberPreKey(id: number): Promise<Signal.KyberPreKeyRecord> {
    return this.#kyberPreKeys.get(id);
  }
  saveKyberPreKey(id: number, record: Signal.KyberPreKeyRecord): Promise<void> {
    return this.#kyberPreKeys.save(id, record);
  }
  // Only a last-resort key is ever published, and that one is kept.
  markKyberPreKeyUsed(): Promise<void> {
    return Promise.resolve();
  }

  getSenderKey(sender: Signal.ProtocolAddress, id: string): Promise<Signal.SenderKeyRecord | null> {
    return this.#senderKeys.find(`${sender.toString()} ${id}`);
  }
  saveSenderKey(
    sender: Signal.ProtocolAddress,
    id: string,
    record: Signal.SenderKeyRecord,
  ): Promise<void> {
    return this.#senderKeys.save(`${sender.toString()} ${id}`, record);
  }
}

export function openStores(...args: ConstructorParameters<typeof Store>): Stores {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- the classes are only interfaces
  return new Store(...args);
}
