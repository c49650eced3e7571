import { join } from 'node:path';
import { Client } from './client/client.ts';
import type { ClientEvent, ClientOptions } from './client/options.ts';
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
  accessKey: Bytes | undefined;
  phone: Phone;
}

/** How a desktop runs. Each start may choose anew. */
export interface RunOptions {
  /** Given none, it is a stock client. */
  layer?: LayerSpec | undefined;
  ownProcess?: boolean;
  /** Needs `ownProcess`. It is killed once it has decrypted something, before it commits. */
  crashBeforeCommit?: boolean;
  /** These three are on unless a benchmark turns them off. */
  receipts?: boolean;
  transcripts?: boolean;
  tap?: boolean;
  /** Takes the events as they happen, which are then not kept. */
  onEvent?: (event: ClientEvent) => void;
}

type Installation = Pick<ClientOptions, 'endpoint' | 'version' | 'folder'>;

export function recipientOf({ aci, accessKey }: Account): Recipient {
  return { aci, accessKey };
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
    const {
      layer,
      receipts = true,
      transcripts = true,
      tap = true,
      crashBeforeCommit = false,
    } = run;
    const report = run.onEvent ?? this.#record;
    const { name } = this.account;
    const habits = { receipts, transcripts, tap };
    const options = { ...this.#installation, ...habits, name, home: this.home, layer };
    if (run.ownProcess) {
      const child = new ClientProcess(report);
      this.#process = child;
      await child.start({ ...options, crashBeforeCommit });
      this.#client = child.api;
    } else {
      const tamper: Tamper = (padded, from) => this.tamper?.(padded, from) ?? padded;
      this.#client = await Client.start(options, { report, tamper });
    }
  }

  /** Goes by sealed sender unless told not to. Resolves to the message's timestamp. */
  send(to: Account | Desktop, content: Content, { sealed = true } = {}): Promise<number> {
    const account = to instanceof Desktop ? to.account : to;
    return this.client.send(sealed ? recipientOf(account) : { aci: account.aci }, content);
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
