import { toFailure } from '../failure.ts';
import type { Bytes, Signal } from '../libsignal.ts';
import { Serial } from '../serial.ts';
import type { Database } from './database.ts';
import type { Hooks } from './options.ts';
import type { Arrival, Receiver } from './receiver.ts';
import type { Responder } from './responder.ts';

interface Parts {
  database: Database;
  receiver: Receiver;
  responder: Responder;
}

const maxBatch = 30;

/** Desktop's order of work: decrypt a batch, commit it, and only then acknowledge it. */
export class Inbound implements Signal.Net.ChatServiceListener {
  readonly #hooks: Hooks;
  readonly #waiting: { envelope: Bytes; ack: Signal.Net.ChatServerMessageAck }[] = [];
  readonly #batches = new Serial();
  readonly #answers = new Serial();
  #parts: Parts | undefined;

  constructor(hooks: Hooks) {
    this.#hooks = hooks;
  }

  /** Envelopes wait until this is called, since they can come before the client is whole. */
  start(parts: Parts): void {
    this.#parts = parts;
    this.#schedule();
  }

  /** Ends the work in hand. What has not been acknowledged stays on the server. */
  async stop(): Promise<void> {
    this.#parts = undefined;
    await this.idle();
  }

  /** Resolves once all that has come so far is committed and answered. */
  async idle(): Promise<void> {
    await this.#batches.idle();
    await this.#answers.idle();
  }

  onIncomingMessage(envelope: Bytes, _: number, ack: Signal.Net.ChatServerMessageAck): void {
    this.#waiting.push({ envelope, ack });
    this.#schedule();
  }

  onQueueEmpty(): void {
    this.#schedule();
  }

  onConnectionInterrupted(cause: Error | null): void {
    if (cause && this.#parts) this.#hooks.report({ type: 'error', failure: toFailure(cause) });
  }

  #schedule(): void {
    this.#batches
      .run(async () => {
        while (this.#parts && this.#waiting.length > 0) await this.#takeBatch(this.#parts);
      })
      .catch(this.#reportError);
  }

  async #takeBatch({ database, receiver, responder }: Parts): Promise<void> {
    const batch = this.#waiting.splice(0, maxBatch);
    const arrivals = await database.transact(async () => {
      const arrivals = [];
      for (const { envelope } of batch) arrivals.push(await receiver.receive(envelope));
      await this.#hooks.beforeCommit?.();
      return arrivals;
    });
    for (const arrival of arrivals) {
      this.#show(arrival);
      this.#answers.run(() => responder.answer(arrival)).catch(this.#reportError);
    }
    for (const { ack } of batch) ack.send(200);
  }

  #show(arrival: Arrival): void {
    const { report } = this.#hooks;
    if (arrival.type === 'message') report({ type: arrival.type, message: arrival.message });
    if (arrival.type === 'undecryptable') report({ type: arrival.type, what: arrival.what });
    if (arrival.type === 'invalid') report({ type: 'error', failure: arrival.failure });
  }

  readonly #reportError = (error: unknown): void => {
    this.#hooks.report({ type: 'error', failure: toFailure(error) });
  };
}
