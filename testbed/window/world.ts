// The people behind the demo's page: Alice and Bob, with live clients and phones, and Carol, who
// has only a phone. The three share a group.
import { EventEmitter } from 'node:events';
import { rmSync } from 'node:fs';
import { LayerProtection } from '../../node/src/desktop/window/layer.ts';
import { Device } from '../../node/src/index.ts';
import type { HostFacts } from '../../node/src/signal/types.ts';
import { toBase64 } from '../client/connection.ts';
import type { Group } from '../client/directory.ts';
import { dataMessageOf, text } from '../content.ts';
import type { Account, Desktop, RunOptions } from '../desktop.ts';
import { pqwrap } from '../pqwrap-layer.ts';
import type { PqwrapOptions } from '../pqwrap-layer.ts';
import { Serial } from '../serial.ts';
import type { Testbed } from '../testbed.ts';
import type { Chat, ChatCalls, LayerCalls, PhoneLine, StageCalls, Topic, UserName } from './api.ts';

const maxDesktops = 2;

/** A client, and its home opened beside it for its window, as the command would open it. */
interface Seat {
  id: string;
  desktop: Desktop;
  run: number;
  layer?: { device: Device; protection: LayerProtection } | undefined;
}

interface User {
  name: UserName;
  account: Account;
  seats: Seat[];
  /** What was typed on the phone, and how many messages the phone had received by then. */
  typed: { after: number; line: PhoneLine }[];
}

export class World {
  readonly changes = new EventEmitter<{ change: [Topic] }>();
  readonly #bed: Testbed;
  readonly #options: PqwrapOptions;
  readonly #users: User[];
  readonly #group: Group;
  // A client must not be restarted in the middle of a send, nor asked while it restarts.
  readonly #turns = new Serial();

  static async create(bed: Testbed, options: PqwrapOptions): Promise<World> {
    const users: User[] = [];
    for (const name of ['Alice', 'Bob'] as const) {
      users.push({ name, account: await bed.addAccount(name), seats: [], typed: [] });
    }
    await bed.addAccount('Carol');
    const world = new World(bed, options, users, await bed.createGroup(bed.accounts, 'Hiking'));
    await Promise.all(users.map((user) => world.#link(user)));
    return world;
  }

  private constructor(bed: Testbed, options: PqwrapOptions, users: User[], group: Group) {
    this.#bed = bed;
    this.#options = options;
    this.#users = users;
    this.#group = group;
  }

  /** The pqwrap home of each user's first Desktop. */
  homes(): { name: UserName; home: string }[] {
    return this.#users.map(({ name }) => ({ name, home: this.#firstSeat(name).desktop.home }));
  }

  readonly stage: StageCalls = {
    users: () =>
      this.#turns.run(() =>
        this.#users.map((user) => ({
          name: user.name,
          desktops: user.seats.map(({ id, run, layer }) => ({ id, run, hasLayer: !!layer })),
          phone: this.#phoneLines(user),
        })),
      ),
    writeFromPhone: (name, body) => this.#act(() => this.#writeFromPhone(this.#user(name), body)),
    replaceKey: (name) =>
      this.#act(async () => {
        const seat = this.#firstSeat(name);
        await seat.desktop.stop();
        this.#closeLayer(seat);
        rmSync(seat.desktop.home, { recursive: true });
        await this.#restart(seat, true);
      }),
    setLayer: (name, installed) => this.#act(() => this.#restart(this.#firstSeat(name), installed)),
    linkDesktop: (name) => this.#act(() => this.#link(this.#user(name))),
  };

  chatOf(id: string): ChatCalls {
    const { desktop } = this.#seat(id);
    // The page shows a refusal as Desktop does, by the message's status.
    const attempt = (send: () => Promise<unknown>) => this.#act(() => send().catch(() => null));
    return {
      chats: () => this.#turns.run(() => this.#chats(desktop)),
      send: (address, body) =>
        attempt(() => {
          const to = this.#bed.accounts.find(({ aci }) => aci === address);
          return to
            ? desktop.send(to, text(body))
            : desktop.client.sendToGroup(this.#group, text(body));
        }),
      retry: (timestamp) => attempt(() => desktop.client.retry(timestamp)),
    };
  }

  layerOf(id: string): LayerCalls {
    const { layer } = this.#seat(id);
    if (!layer) throw new Error('that Desktop has no pqwrap');
    return layer.protection;
  }

  close(): void {
    for (const seat of this.#users.flatMap(({ seats }) => seats)) this.#closeLayer(seat);
  }

  #user(name: UserName): User {
    const user = this.#users.find((each) => each.name === name);
    if (!user) throw new Error('there is no such user');
    return user;
  }

  #seat(id: string): Seat {
    const seat = this.#users.flatMap(({ seats }) => seats).find((each) => each.id === id);
    if (!seat) throw new Error('there is no such Desktop');
    return seat;
  }

  #firstSeat(name: UserName): Seat {
    return this.#seat(`${name}-1`);
  }

  /** Does `work`, and waits for every receipt that it brings about. */
  #act(work: () => Promise<unknown>): Promise<void> {
    return this.#turns.run(async () => {
      try {
        await work();
        await this.#bed.settle();
      } finally {
        this.changes.emit('change', 'chats');
      }
    });
  }

  #runOptions(hasLayer: boolean): RunOptions {
    return { layer: hasLayer ? pqwrap(this.#options) : undefined, ownProcess: true, tap: false };
  }

  async #link(user: User): Promise<void> {
    if (user.seats.length >= maxDesktops) throw new Error(`${user.name} has enough Desktops`);
    const desktop = await this.#bed.link(user.account, this.#runOptions(true));
    const seat = { id: `${user.name}-${user.seats.length + 1}`, desktop, run: 0 };
    this.#openLayer(seat);
    user.seats.push(seat);
  }

  async #restart(seat: Seat, hasLayer: boolean): Promise<void> {
    this.#closeLayer(seat);
    await seat.desktop.start(this.#runOptions(hasLayer));
    if (hasLayer) this.#openLayer(seat);
    seat.run++;
  }

  #openLayer(seat: Seat): void {
    const { home, aci } = seat.desktop;
    const facts: HostFacts = {
      self: () => ({ account: aci }),
      person: (account) => ({ account, name: this.#nameOf(account) }),
      group: () => ({ members: this.#group.members.map(({ serviceId }) => serviceId) }),
    };
    const device = Device.load({ home });
    const protection = new LayerProtection({ device, home, facts });
    protection.watch(() => this.changes.emit('change', `layer ${seat.id}`));
    seat.layer = { device, protection };
  }

  #closeLayer(seat: Seat): void {
    seat.layer?.protection[Symbol.dispose]();
    seat.layer?.device.close();
    seat.layer = undefined;
  }

  #nameOf(address: string): string {
    return this.#bed.accounts.find(({ aci }) => aci === address)?.name ?? 'Someone';
  }

  async #chats({ client, aci }: Desktop): Promise<Chat[]> {
    const written = await client.written();
    const failed = written.filter(({ status }) => status === 'failed').map((m) => m.timestamp);
    const people = this.#bed.accounts.filter((account) => account.aci !== aci);
    const chats = [
      ...people.map(({ aci: address, name }) => ({ address, isGroup: false, title: name })),
      { address: toBase64(this.#group.id), isGroup: true, title: this.#group.title },
    ];
    const linesOf = async (address: string) =>
      (await client.chat(address)).map(({ author, timestamp, body }) => ({
        author: author === aci ? null : author,
        authorName: this.#nameOf(author),
        timestamp,
        body,
        failed: author === aci && failed.includes(timestamp),
      }));
    return Promise.all(
      chats.map(async (chat) => ({ ...chat, lines: await linesOf(chat.address) })),
    );
  }

  async #writeFromPhone(user: User, body: string): Promise<void> {
    const { account } = user;
    const other = this.#user(user.name === 'Alice' ? 'Bob' : 'Alice');
    const line = { ours: true, caption: 'You, on this phone', body };
    user.typed.push({ after: account.phone.inbox.length, line });
    await this.#bed.sendFromPhone(account, this.#firstSeat(other.name).desktop, body);
  }

  #phoneLines({ account, typed }: User): PhoneLine[] {
    const typedAfter = (count: number) =>
      typed.filter(({ after }) => after === count).map(({ line }) => line);
    const received = account.phone.inbox.flatMap(({ from, content }, index) => {
      const { body, groupV2 } = dataMessageOf(content) ?? {};
      const ours = from.aci === account.aci;
      const author = ours ? 'You' : this.#nameOf(from.aci);
      const caption = groupV2 ? `${author}, in ${this.#group.title}` : author;
      return [...(body ? [{ ours, caption, body }] : []), ...typedAfter(index + 1)];
    });
    return [...typedAfter(0), ...received];
  }
}
