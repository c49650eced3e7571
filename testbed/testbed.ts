import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Group } from './client/client.ts';
import type { Endpoint } from './client/connection.ts';
import { link } from './client/link.ts';
import { Desktop, recipientOf } from './desktop.ts';
import type { Account, RunOptions } from './desktop.ts';
import { loadLibsignal, loadZkGroup } from './libsignal.ts';
import type { Version } from './libsignal.ts';
import { Serial } from './serial.ts';
import { LocalServer } from './server/server.ts';

// Five resends of a message, each with its request and receipts, take about a third of this.
const maxRounds = 50;

/** A local Signal server with its accounts and clients, all in one temporary folder. */
export class Testbed {
  readonly version: Version;
  readonly server: LocalServer;
  readonly accounts: Account[] = [];
  readonly desktops: Desktop[] = [];
  readonly #folder: string;
  readonly #endpoint: Endpoint;
  // The mock pairs phones with new devices by the order in which they come.
  readonly #linking = new Serial();
  #closed: Promise<void> | undefined;

  static async start(version: Version = '0.100'): Promise<Testbed> {
    const folder = mkdtempSync(join(tmpdir(), 'pqwrap-testbed-'));
    try {
      const server = new LocalServer({ cdn3Path: join(folder, 'cdn') });
      return new Testbed(version, server, await server.start(), folder);
    } catch (error) {
      rmSync(folder, { recursive: true });
      throw error;
    }
  }

  private constructor(version: Version, server: LocalServer, endpoint: Endpoint, folder: string) {
    this.version = version;
    this.server = server;
    this.#endpoint = endpoint;
    this.#folder = folder;
  }

  /** A new account, which has only its phone. */
  async addAccount(name: string): Promise<Account> {
    const phone = await this.server.addPhone(name);
    const account = { name, aci: phone.aci, accessKey: phone.primary.device.accessKey, phone };
    this.accounts.push(account);
    return account;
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
    const { deviceId } = await this.#linking.run(() => link(libsignal, endpoint, folder, scan));
    if (this.#closed) throw new Error('the testbed is closed');
    const desktop = new Desktop(account, deviceId, { endpoint, version, folder });
    this.desktops.push(desktop);
    await desktop.start(run);
    return desktop;
  }

  /** A new account with its phone and one desktop. */
  async addUser(name: string, run: RunOptions = {}): Promise<Desktop> {
    return this.link(await this.addAccount(name), run);
  }

  /** The next desktop that is linked to the account gets the same device id. */
  async unlink(desktop: Desktop): Promise<void> {
    await desktop.stop();
    await this.server.unlink(desktop);
  }

  /** The server keeps no record of it: to change who belongs, change `members`. */
  async createGroup(members: Account[]): Promise<Group> {
    const { GroupMasterKey, GroupSecretParams } = await loadZkGroup(this.version);
    const masterKey = randomBytes(GroupMasterKey.SIZE);
    const secret = GroupSecretParams.deriveFromMasterKey(new GroupMasterKey(masterKey));
    const id = secret.getPublicParams().getGroupIdentifier().serialize();
    return { masterKey, id, members: members.map(recipientOf) };
  }

  async sendFromPhone(from: Account, to: Desktop, body: string): Promise<void> {
    const target = await this.server.deviceAt(to);
    await this.server.send(target, await from.phone.encryptText(target, body));
  }

  /** Waits until nothing more is on its way. Fails if the clients keep answering each other. */
  async settle(): Promise<void> {
    for (let round = 0; round < maxRounds; round++) {
      const before = this.server.accepted;
      const running = this.desktops.filter((desktop) => desktop.running);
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
