import { join } from 'node:path';
import { Client } from './client/client.ts';
import type { SendOptions } from './client/client.ts';
import type { Shared } from './client/directory.ts';
import type { ClientEvent, ClientOptions, Habits } from './client/options.ts';
import { ClientProcess } from './client/process.ts';
import type { ClientApi } from './client/process.ts';
import type { Message, Undecryptable } from './client/receiver.ts';
import type { Recipient } from './client/sender.ts';
import type { Content } from './content.ts';
import type { Failure } from './failure.ts';
import type { LayerSpec } from './layer.ts';
import type { Address, Bytes } from './libsignal.ts';
import type { Phone } from './server/phone.ts';
import type { Crossing, Tamper } from './tap.ts';

export interface Account {
  name: string;
  aci: string;
  /** Its phone-number identity. */
  pni: string;
  accessKey: Bytes | undefined;
  phone: Phone;
  /** The address book and the groups, which each of its desktops learns. */
  shared: Shared;
}

/** How a desktop runs. Each start may choose anew, and has every habit that it leaves out. */
export interface RunOptions extends Partial<Habits> {
  /** Given none, it is a stock client. */
  layer?: LayerSpec | undefined;
  ownProcess?: boolean;
  /** Needs `ownProcess`. It is killed once it has decrypted something, before it commits. */
  crashBeforeCommit?: boolean;
  /** Takes the events as they happen, which are then not kept. */
  onEvent?: (event: ClientEvent) => void;
}

export interface Addressing extends SendOptions {
  /** True unless given. */
  sealed?: boolean;
  /** To the phone-number identity, as when nothing but the number is known. It is never sealed. */
  byNumber?: boolean;
}

type Installation = Pick<ClientOptions, 'endpoint' | 'version' | 'folder' | keyof Habits>;

export function recipientOf({ aci, accessKey }: Account): Recipient {
  return { serviceId: aci, accessKey };
}

/** A linked device, and all that it has reported over any number of runs. */
export class Desktop implements Address {
  readonly account: Account;
  readonly aci: string;
  readonly deviceId: number;
  /** Where the layer keeps its state. */
  readonly home: string;
  readonly inbox: Message[] = [];
  readonly undecryptable: Undecryptable[] = [];
  readonly crossings: Crossing[] = [];
  readonly layerEvents: unknown[] = [];
  readonly errors: Failure[] = [];
  /** Changes what libsignal hands to the layer. Only for a client in this process. */
  tamper: Tamper | undefined;
  /** Of its latest run. */
  layer: LayerSpec | undefined;
  readonly #installation: Installation;
  #client: ClientApi | undefined;
  #process: ClientProcess | undefined;

  constructor(account: Account, deviceId: number, installation: Installation) {
    this.account = account;
    this.aci = account.aci;
    this.deviceId = deviceId;
    this.home = join(installation.folder, 'home');
    this.#installation = installation;
  }

  get running(): boolean {
    return this.#client !== undefined && (this.#process?.running ?? true);
  }

  get client(): ClientApi {
    if (!this.#client) throw new Error(`${this.account.name}'s desktop is not running`);
    return this.#client;
  }

  /** Starts the client, stopping it first if it runs. */
  async start(run: RunOptions = {}): Promise<void> {
    await this.stop();
    const { layer, ownProcess, crashBeforeCommit = false, onEvent, ...habits } = run;
    const report = onEvent ?? this.#record;
    const { name, shared } = this.account;
    const options = { ...this.#installation, ...habits, name, shared, home: this.home, layer };
    this.layer = layer;
    if (ownProcess) {
      const child = new ClientProcess(report);
      this.#process = child;
      await child.start({ ...options, crashBeforeCommit });
      this.#client = child.api;
    } else {
      const tamper: Tamper = (padded, from) => this.tamper?.(padded, from) ?? padded;
      this.#client = await Client.start(options, { report, tamper });
    }
  }

  /** Resolves to the message's timestamp, or fails as its first attempt does. */
  send(to: Account | Desktop, content: Content, how: Addressing = {}): Promise<number> {
    const { sealed = true, byNumber = false, ...options } = how;
    const { aci, pni, accessKey } = to instanceof Desktop ? to.account : to;
    const recipient = byNumber
      ? { serviceId: pni }
      : { serviceId: aci, accessKey: sealed ? accessKey : undefined };
    return this.client.send(recipient, content, options);
  }

  /** Resolves, to the signal that ended it, when its own process is gone. */
  exited(): Promise<NodeJS.Signals | null> {
    if (!this.#process) throw new Error('this client has no process of its own');
    return this.#process.exited;
  }

  async stop(): Promise<void> {
    if (this.running) await this.client.stop();
    this.#client = undefined;
    await this.end();
  }

  /** As stop(), but does not wait for a process to finish its work. */
  async end(): Promise<void> {
    const [client, child] = [this.#client, this.#process];
    this.#client = this.#process = undefined;
    await (child ? child.kill() : client?.stop());
  }

  readonly #record = (event: ClientEvent): void => {
    if (event.type === 'message') this.inbox.push(event.message);
    else if (event.type === 'undecryptable') this.undecryptable.push(event.what);
    else if (event.type === 'crossing') this.crossings.push(event.crossing);
    else if (event.type === 'layer') this.layerEvents.push(event.event);
    else this.errors.push(event.failure);
  };
}
