// Calls between a process and its child, whose values are copied as Electron copies them.
import type { ChildProcess } from 'node:child_process';
import { Deserializer, Serializer } from 'node:v8';

/** Unlike `v8.serialize`, this turns a Buffer into a Uint8Array with memory of its own. */
export function pack(value: unknown): Buffer {
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

export function unpack(bytes: Uint8Array): unknown {
  const deserializer = new Deserializer(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
}

/** What one end offers to the other. */
export type Methods<T> = { [Name in keyof T]: (...args: never[]) => unknown };

type Message =
  | { kind: 'call'; id: number | undefined; method: string; args: unknown[] }
  | { kind: 'result'; id: number; value: unknown }
  | { kind: 'error'; id: number; error: unknown };

/** One end of a child's IPC channel, which must have been opened with advanced serialization. */
export class Channel<Remote extends Methods<Remote>> {
  readonly #peer: ChildProcess | NodeJS.Process;
  readonly #local: Record<string, (...args: unknown[]) => unknown>;
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>();
  #calls = 0;

  constructor(peer: ChildProcess | NodeJS.Process, local: object) {
    this.#peer = peer;
    this.#local = local as Record<string, (...args: unknown[]) => unknown>;
    const events: NodeJS.EventEmitter = peer;
    events.on('message', (bytes: Uint8Array) => void this.#receive(unpack(bytes) as Message));
    events.once('disconnect', () => {
      for (const { reject } of this.#pending.values()) reject(new Error('the process has ended'));
    });
  }

  /** Runs a method at the other end, and gives its result or its error. */
  async call<Name extends keyof Remote & string>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    if (!this.#peer.connected) throw new Error('the process has ended');
    const id = this.#calls++;
    const answer = Promise.withResolvers<unknown>();
    this.#send({ kind: 'call', id, method, args });
    this.#pending.set(id, answer);
    return (await answer.promise.finally(() => this.#pending.delete(id))) as never;
  }

  /** Runs a method at the other end, if that is still there, and waits for nothing. */
  notify<Name extends keyof Remote & string>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): void {
    this.#send({ kind: 'call', id: undefined, method, args });
  }

  #send(message: Message): void {
    // A write fails only when the peer has died, which `disconnect` reports.
    const peer = this.#peer as ChildProcess;
    if (peer.connected) peer.send(pack(message), () => undefined);
  }

  async #receive(message: Message): Promise<void> {
    if (message.kind === 'result') return this.#pending.get(message.id)?.resolve(message.value);
    if (message.kind === 'error') return this.#pending.get(message.id)?.reject(message.error);
    const { id, method, args } = message;
    try {
      const value = await this.#local[method]?.(...args);
      if (id !== undefined) this.#send({ kind: 'result', id, value });
    } catch (error) {
      if (id === undefined) throw error;
      this.#send({ kind: 'error', id, error });
    }
  }
}
