import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Endpoint } from './client/connection.ts';
import type { Group, Person, Shared } from './client/directory.ts';
import { link } from './client/link.ts';
import type { Habits } from './client/options.ts';
import type { Content } from './content.ts';
import { Desktop, recipientOf } from './desktop.ts';
import type { Account, RunOptions } from './desktop.ts';
import { groupIdOf, loadLibsignal, loadZkGroup } from './libsignal.ts';
import type { Version } from './libsignal.ts';
import { Serial } from './serial.ts';
import { LocalServer } from './server/server.ts';

// Five resends of a message, each with its request and receipts, take about a third of this.
const maxRounds = 50;

const desktopHabits: Habits = {
  receipts: true,
  transcripts: true,
  facts: true,
  sync: true,
  retries: true,
  tap: true,
};

export interface AccountOptions {
  /** It is in nobody's address book, and has nobody in its own. All others know each other. */
  stranger?: boolean;
}

function entryFor({ aci, name, accessKey }: Account): Person {
  return { account: aci, name, accessKey, accepted: true };
}

/** A local Signal server with its accounts and clients, all in one temporary folder. */
export class Testbed {
  readonly version: Version;
  readonly server: LocalServer;
  readonly accounts: Account[] = [];
  readonly desktops: Desktop[] = [];
  readonly #folder: string;
  readonly #endpoint: Endpoint;
  readonly #habits: Habits;
  readonly #acquainted: Account[] = [];
  // The mock pairs phones with new devices by the order in which they come.
  readonly #linking = new Serial();
  #registrations = 0;
  #closed: Promise<void> | undefined;

  /** `habits` are those of every client that does not choose its own. */
  static async start(version: Version = '0.100', habits: Partial<Habits> = {}): Promise<Testbed> {
    const folder = mkdtempSync(join(tmpdir(), 'pqwrap-testbed-'));
    try {
      const server = new LocalServer({ cdn3Path: join(folder, 'cdn') });
      const endpoint = await server.start();
      return new Testbed(version, server, endpoint, folder, { ...desktopHabits, ...habits });
    } catch (error) {
      rmSync(folder, { recursive: true });
      throw error;
    }
  }

  private constructor(
    version: Version,
    server: LocalServer,
    endpoint: Endpoint,
    folder: string,
    habits: Habits,
  ) {
    this.version = version;
    this.#habits = habits;
    this.server = server;
    this.#endpoint = endpoint;
    this.#folder = folder;
  }

  /** A new account, which has only its phone. */
  async addAccount(name: string, { stranger = false }: AccountOptions = {}): Promise<Account> {
    const phone = await this.server.addPhone(name);
    const { aci, checkedPni: pni, accessKey } = phone.primary.device;
    const shared = { people: [{ account: aci, phoneIdentity: pni, accepted: true }], groups: [] };
    const account = { name, aci, pni, accessKey, phone, shared };
    this.accounts.push(account);
    if (stranger) return account;
    const others = [...this.#acquainted];
    this.#acquainted.push(account);
    await this.tell(account, { people: others.map(entryFor) });
    for (const other of others) await this.tell(other, { people: [entryFor(account)] });
    return account;
  }

  /** Has all of an account's desktops learn something, as Signal's storage service does. */
  async tell(account: Account, { people = [], groups = [] }: Partial<Shared>): Promise<void> {
    account.shared.people.push(...people);
    account.shared.groups.push(...structuredClone(groups));
    for (const desktop of this.desktops) {
      if (desktop.account !== account || !desktop.running) continue;
      await desktop.client.learn({ people, groups });
    }
  }

  /** Links a new desktop to an account, and starts it. */
  async link(account: Account, run: RunOptions = {}): Promise<Desktop> {
    const { version } = this;
    const endpoint = this.#endpoint;
    const folder = mkdtempSync(join(this.#folder, 'desktop-'));
    const scan = async (provisionURL: string) => {
      const pending = await this.server.waitForProvision();
      await pending.complete({ provisionURL, primaryDevice: account.phone.primary });
    };
    const libsignal = await loadLibsignal(version);
    const device = { endpoint, folder, registrationId: ++this.#registrations };
    const { deviceId } = await this.#linking.run(() => link(libsignal, device, scan));
    if (this.#closed) throw new Error('the testbed is closed');
    const desktop = new Desktop(account, deviceId, { ...this.#habits, endpoint, version, folder });
    this.desktops.push(desktop);
    await desktop.start(run);
    // An account may have been added while it was starting.
    if (desktop.running) await desktop.client.learn(account.shared);
    return desktop;
  }

  /** A new account with its phone and one desktop. */
  async addUser(name: string, options: RunOptions & AccountOptions = {}): Promise<Desktop> {
    const { stranger = false, ...run } = options;
    return this.link(await this.addAccount(name, { stranger }), run);
  }

  /** Frees its device id. A new device gets the lowest free one, and a new registration id. */
  async unlink(desktop: Desktop): Promise<void> {
    await desktop.stop();
    await this.server.unlink(desktop);
  }

  /** Its members' desktops know of it at once. */
  async createGroup(members: Account[], title = 'A group'): Promise<Group> {
    const zkGroup = await loadZkGroup(this.version);
    const masterKey = randomBytes(zkGroup.GroupMasterKey.SIZE);
    const group = { masterKey, id: groupIdOf(zkGroup, masterKey), title, members: [] };
    await this.setMembers(group, members);
    return group;
  }

  /** Those who join, stay or leave all learn of it. */
  async setMembers(group: Group, members: Account[]): Promise<void> {
    const concerned = [...group.members, ...members.map(recipientOf)];
    group.members = members.map(recipientOf);
    for (const account of this.accounts) {
      if (!concerned.some(({ serviceId }) => serviceId === account.aci)) continue;
      await this.tell(account, { groups: [group] });
    }
  }

  /** Sends to one desktop alone, and resolves to the message's timestamp. */
  async sendFromPhone(from: Account, to: Desktop, what: string | Content): Promise<number> {
    const target = await this.server.deviceAt(to);
    const { envelope, timestamp } = await from.phone.encrypt(target, what);
    await this.server.send(target, envelope);
    return timestamp;
  }

  /** As `sendFromPhone`, to someone who wrote to the phone's number. */
  async answerFromPhone(from: Account, to: Desktop, body: string): Promise<void> {
    const target = await this.server.deviceAt(to);
    await this.server.send(target, await from.phone.encryptAnswer(target, body));
  }

  /**
   * Waits until nothing more is on its way, and lets each pending message be tried again. Fails if
   * the clients keep answering each other.
   */
  async settle(): Promise<void> {
    for (let round = 0; round < maxRounds; round++) {
      const before = this.server.accepted;
      const running = this.desktops.filter((desktop) => desktop.running);
      await Promise.all(running.map((desktop) => desktop.client.retryPending()));
      await Promise.all(running.map((desktop) => this.server.drained(desktop)));
      await Promise.all(running.map((desktop) => desktop.client.idle()));
      if (this.server.accepted === before) return;
    }
    throw new Error('the clients never stop answering each other');
  }

  /** Ends the clients and the server, and deletes all their files. */
  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  async #close(): Promise<void> {
    await Promise.allSettled(this.desktops.map((desktop) => desktop.end()));
    await this.server.close();
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
