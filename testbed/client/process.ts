import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { toError } from '../failure.ts';
import type { Failure } from '../failure.ts';
import type { Client } from './client.ts';
import type { ClientEvent, ClientOptions } from './options.ts';

/** A client's methods, wherever it runs. */
export type ClientApi = Pick<Client, keyof Client>;

export interface Start extends ClientOptions {
  crashBeforeCommit: boolean;
}

export interface Call {
  id: number;
  method: keyof Client | 'start';
  args: unknown[];
}

export interface Reply {
  event?: ClientEvent;
  id?: number;
  result?: unknown;
  failure?: Failure;
}

/** A client in a process of its own. */
export class ClientProcess {
  /** Resolves, to the signal that ended it if one did, when the process is gone. */
  readonly exited: Promise<NodeJS.Signals | null>;
  readonly api = new Proxy({} as ClientApi, {
    get:
      (_, method: keyof Client) =>
      (...args: unknown[]) =>
        this.#call(method, args),
  });
  readonly #child: ChildProcess;
  readonly #calls = new Map<number, PromiseWithResolvers<unknown>>();
  #nextId = 0;

  constructor(report: (event: ClientEvent) => void) {
    this.#child = fork(new URL('main.ts', import.meta.url), {
      // Ctrl-C reaches only the parent, which ends its clients in order.
      detached: true,
      serialization: 'advanced',
      execArgv: ['--disable-warning=ExperimentalWarning'],
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#child.on('message', ({ event, id = -1, result, failure }: Reply) => {
      if (event) report(event);
      if (failure) this.#calls.get(id)?.reject(toError(failure));
      else this.#calls.get(id)?.resolve(result);
      this.#calls.delete(id);
    });
    this.exited = new Promise((resolve) => {
      this.#child.once('close', (_, signal) => {
        for (const call of this.#calls.values()) call.reject(new Error('a client has died'));
        resolve(signal);
      });
    });
  }

  get running(): boolean {
    return this.#child.connected;
  }

  async start(options: Start): Promise<void> {
    await this.#call('start', [options]);
  }

  async kill(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.exited;
  }

  #call(method: Call['method'], args: unknown[]): Promise<unknown> {
    const id = this.#nextId++;
    const call = Promise.withResolvers<unknown>();
    this.#calls.set(id, call);
    this.#child.send({ id, method, args } satisfies Call, (error) => {
      if (error) call.reject(new Error('a client has died', { cause: error }));
    });
    return call.promise;
  }
}
