// The mock server with its accounts and Desktops, all in one folder.
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { Account } from './account.ts';
import type { Build } from './build.ts';
import { Desktop } from './desktop.ts';
import type { LayerOptions, Surroundings } from './instance.ts';
import { LocalServer } from './mock.ts';
import type { Group } from './mock.ts';
import { until } from './waiting.ts';
import { Wiretap } from './wiretap.ts';

export interface StageOptions {
  checkout: string;
  build: Build;
  /** An empty folder, which the caller deletes. */
  folder: string;
  /** A benchmark turns it off. */
  wiretap?: boolean;
}

/** Desktop gathers delivery receipts for half a second before it queues them. */
const QUIET_MS = 800;

export class Stage {
  readonly server: LocalServer;
  readonly build: Build;
  readonly checkout: string;
  readonly wiretap: Wiretap;
  readonly accounts: Account[] = [];
  readonly #desktops: Desktop[] = [];
  readonly #shared: Surroundings;
  readonly #folder: string;
  #linking: Promise<unknown> = Promise.resolve();

  static async start({ checkout, build, folder, wiretap = true }: StageOptions): Promise<Stage> {
    mkdirSync(folder, { recursive: true });
    const server = await LocalServer.start(checkout, folder);
    const tap = new Wiretap(join(folder, 'wiretap.jsonl'));
    const configuration = await server.configuration();
    const shared = { checkout, build, configuration, wiretap: wiretap ? tap.file : undefined };
    return new Stage(server, tap, shared, folder);
  }

  private constructor(server: LocalServer, wiretap: Wiretap, shared: Surroundings, folder: string) {
    this.server = server;
    this.wiretap = wiretap;
    this.build = shared.build;
    this.checkout = shared.checkout;
    this.#shared = shared;
    this.#folder = folder;
  }

  /** A new account, which has only its phone. */
  async addAccount(name: string): Promise<Account> {
    const account = await Account.create(this.server, name);
    this.accounts.push(account);
    return account;
  }

  /** Links a new Desktop to an account, with the layer unless `layer` is false. */
  async addDesktop(account: Account, layer: LayerOptions | false = {}): Promise<Desktop> {
    const folder = mkdtempSync(join(this.#folder, `${account.name}-`));
    const desktop = new Desktop(this.#shared, folder, account);
    this.#desktops.push(desktop);
    if (layer) await desktop.install(account.name, layer);
    // The mock pairs phones with new Desktops by the order in which they come.
    const linked = this.#linking.then(() => {
      desktop.launch();
      return desktop.link(this.server);
    });
    this.#linking = linked.catch(() => undefined);
    await linked;
    return desktop;
  }

  /** A new account with its phone and one Desktop. */
  async addUser(name: string, layer: LayerOptions | false = {}): Promise<Desktop> {
    return this.addDesktop(await this.addAccount(name), layer);
  }

  /** Makes two accounts each other's accepted contacts, as their phones would. */
  async introduce(one: Account, other: Account): Promise<void> {
    for (const [owner, contact] of [
      [one, other],
      [other, one],
    ] as const) {
      await owner.addContact(contact);
      for (const desktop of this.#runningOf(owner)) {
        await until(`${owner.name}'s Desktop knows ${contact.name}`, async () => {
          return (await desktop.conversation(contact.aci))?.profileKey;
        });
      }
    }
  }

  /** A group that the first member's phone makes, and all have accepted. */
  async addGroup(title: string, members: [Account, ...Account[]]): Promise<Group> {
    const phones = members.map(({ phone }) => phone);
    const group = await members[0].phone.createGroup({ title, members: phones });
    for (const member of members) await member.addGroup(group);
    for (const desktop of members.flatMap((member) => this.#runningOf(member))) {
      await until(`${desktop.name}'s Desktop knows the group`, async () => {
        return (await desktop.conversation(group.id))?.membersV2?.length === members.length;
      });
    }
    return group;
  }

  /** Waits until nothing is on its way, and no Desktop has anything left to send. */
  async settle(): Promise<void> {
    await until('no Desktop has anything left to send', async () => {
      const before = this.server.accepted;
      const running = this.#desktops.filter((desktop) => desktop.running);
      const idle = async (desktop: Desktop) => {
        await this.server.drained(desktop.device);
        await desktop.idle();
        await sleep(QUIET_MS);
        return desktop.idle();
      };
      const states = await Promise.all(running.map(idle));
      return states.every(Boolean) && this.server.accepted === before;
    });
  }

  /** Ends a Desktop and unlinks it. The account's next Desktop gets the same device id. */
  async unlink(desktop: Desktop): Promise<void> {
    const { account, device } = desktop;
    await desktop.kill();
    await account.phone.unlink(device);
    const api = this.server.api as unknown as {
      removeDevice(number: unknown, deviceId: number): Promise<void>;
    };
    await api.removeDevice(device.number, device.deviceId);
  }

  /** Ends every Desktop but those to be `spared`. */
  async killAll(spared: readonly Desktop[] = []): Promise<void> {
    const doomed = this.#desktops.filter((desktop) => !spared.includes(desktop));
    await Promise.all(doomed.map((desktop) => desktop.kill()));
  }

  #runningOf(account: Account): Desktop[] {
    return this.#desktops.filter((desktop) => desktop.running && desktop.account === account);
  }
}
