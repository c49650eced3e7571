// Whom a client knows: its conversations with people, and its groups.
import type { HostFacts } from '../layer.ts';
import type { Bytes } from '../libsignal.ts';
import { toBase64 } from './connection.ts';
import type { Database, Table } from './database.ts';
import type { Recipient } from './sender.ts';

/** One conversation. It has an account, a phone-number identity, or both once they are joined. */
export interface Person {
  account?: string;
  phoneIdentity?: string;
  name?: string;
  /** With it, messages go by sealed sender. */
  accessKey?: Bytes | undefined;
  /** They are in the address book, or the user has written to them or accepted their request. */
  accepted?: boolean;
  blocked?: boolean;
  /** They wrote to our number, so our messages prove that it is ours until one is delivered. */
  owedSignature?: boolean;
}

export interface Group {
  masterKey: Bytes;
  id: Bytes;
  title: string;
  members: Recipient[];
}

/** What the devices of one account share through Signal's storage service and group server. */
export interface Shared {
  people: Person[];
  groups: Group[];
}

export function isPhoneIdentity(serviceId: string): boolean {
  return serviceId.startsWith('PNI:');
}

/** The people and groups in a client's database. Change them in a transaction. */
export class Directory {
  readonly #people: Table<Person>;
  readonly #groups: Table<Group>;

  constructor(database: Database) {
    this.#people = database.table('person');
    this.#groups = database.table('group');
  }

  person(serviceId: string): Person | undefined {
    return this.#people.get(serviceId);
  }

  /** By its id in base64. */
  group(id: string): Group | undefined {
    return this.#groups.get(id);
  }

  /** Starts or changes a conversation. Changes that give its other address join the two. */
  update(serviceId: string, changes: Person = {}): void {
    const address = isPhoneIdentity(serviceId) ? 'phoneIdentity' : 'account';
    const update: Person = { [address]: serviceId, ...changes };
    const addressesOf = ({ phoneIdentity, account }: Person) =>
      [phoneIdentity, account].filter((each) => each !== undefined);
    const known = addressesOf(update).map((each) => this.person(each));
    const person = Object.assign({}, ...known, update) as Person;
    for (const each of addressesOf(person)) this.#people.put(each, person);
  }

  learn({ people = [], groups = [] }: Partial<Shared>): void {
    for (const person of people) {
      const serviceId = person.account ?? person.phoneIdentity;
      if (serviceId) this.update(serviceId, person);
    }
    for (const group of groups) this.#groups.put(toBase64(group.id), group);
  }

  /** False for a message request, and for someone who is blocked. */
  isAccepted(serviceId: string): boolean {
    const { accepted = false, blocked = false } = this.person(serviceId) ?? {};
    return accepted && !blocked;
  }

  /** The name of the conversation that a service id belongs to. It outlasts a move to an account. */
  conversationOf(serviceId: string): string {
    return this.person(serviceId)?.phoneIdentity ?? serviceId;
  }

  /** Where a message in that conversation goes now: to the account, once that is known. */
  recipient(serviceId: string): Recipient {
    const { account = serviceId, accessKey } = this.person(serviceId) ?? {};
    return { serviceId: account, accessKey };
  }

  /** What the client can tell a layer. */
  facts(self: { account: string; phoneIdentity: string }): HostFacts {
    return {
      self: () => self,
      person: (serviceId) => {
        // Desktop always has a conversation with its own user: Note to Self.
        const own: Person | undefined = serviceId === self.account ? self : undefined;
        const person = this.person(serviceId) ?? own;
        if (!person) return undefined;
        const { account, phoneIdentity, name } = person;
        return { account, phoneIdentity, name, accepted: this.isAccepted(serviceId) };
      },
      group: (id) => {
        const group = this.group(id);
        return (
          group && { members: group.members.map((each) => each.serviceId), title: group.title }
        );
      },
    };
  }
}
