// The user's messages, from the composer until they are sent or have failed.
import { toError, toFailure } from '../failure.ts';
import type { Failure } from '../failure.ts';
import { toBase64 } from './connection.ts';
import type { Context } from './context.ts';
import type { Table } from './database.ts';
import { isPhoneIdentity } from './directory.ts';
import type { Audience, Dispatcher, Outgoing } from './dispatcher.ts';
import type { GroupOutcome } from './group-sender.ts';
import type { SendQueue } from './queue.ts';

/** A pending message shows no error, and is tried again. A failed one waits for the user. */
export type SendStatus = 'pending' | 'sent' | 'failed';

export interface Written extends Outgoing {
  status: SendStatus;
  /** Of the last attempt. */
  failure?: Failure | undefined;
}

/** Desktop gives up at once on these HTTP statuses. It tries again after any other error. */
const finalStatuses: unknown[] = [400, 508];

const heldUp: Failure = {
  message: 'an earlier message is pending, and holds up this conversation',
  code: 'held_up',
};

function isFinal({ code, httpError }: Failure): boolean {
  return finalStatuses.includes(typeof code === 'number' ? code : httpError?.code);
}

export class Outbox {
  readonly #context: Context;
  readonly #queue: SendQueue;
  readonly #dispatcher: Dispatcher;
  readonly #written: Table<Written>;
  readonly #retries: boolean;

  constructor(context: Context, queue: SendQueue, dispatcher: Dispatcher, retries: boolean) {
    this.#context = context;
    this.#queue = queue;
    this.#dispatcher = dispatcher;
    this.#written = context.database.table('written');
    this.#retries = retries;
  }

  /** The oldest first. */
  written(): Written[] {
    const written = this.#written.entries().map(([, message]) => message);
    return written.sort((a, b) => a.timestamp - b.timestamp);
  }

  /** Settles as the first attempt does, though a message that stays pending has further ones. */
  async write(outgoing: Outgoing): Promise<GroupOutcome> {
    const { database, directory, chats, self } = this.#context;
    const { audience, content, timestamp } = outgoing;
    const message: Written = { ...outgoing, status: 'pending' };
    await database.transact(() => {
      if ('person' in audience) directory.update(audience.person.serviceId, { accepted: true });
      chats.take(content, { author: self.name(), timestamp }, this.#conversationOf(audience));
      this.#written.put(String(timestamp), message);
    });
    const outcome = await this.#enqueue(message);
    if (!outcome) throw toError(message.failure ?? heldUp);
    return outcome;
  }

  /** The user's Retry: the same Content, under its old timestamp. */
  retry(timestamp: number): Promise<GroupOutcome> {
    const message = this.#written.get(String(timestamp));
    if (message?.status !== 'failed') throw new Error('only a failed message can be retried');
    return this.write(message);
  }

  /** Takes up what was pending when the client last stopped. */
  async resume(): Promise<void> {
    const pending = this.written().filter(({ status }) => status === 'pending');
    await Promise.all(pending.map((message) => this.#enqueue(message)));
  }

  /** Resolves to what the first attempt achieved, if it has been made and did not fail. */
  async #enqueue(message: Written): Promise<GroupOutcome | undefined> {
    let outcome: GroupOutcome | undefined;
    message.failure = undefined;
    await this.#queue.add(this.#conversationOf(message.audience), async () => {
      outcome = await this.#attempt(message);
      return message.status !== 'pending';
    });
    return outcome;
  }

  async #attempt(message: Written): Promise<GroupOutcome | undefined> {
    let outcome: GroupOutcome | undefined;
    let failures: Failure[];
    message.audience = this.#current(message.audience);
    try {
      outcome = await this.#dispatcher.attempt(message);
      failures = Object.values(outcome.failures);
    } catch (error) {
      failures = [toFailure(error)];
    }
    message.failure = failures[0];
    if (failures.length === 0) message.status = 'sent';
    else if (!this.#retries || failures.some(isFinal)) message.status = 'failed';
    await this.#context.database.transact(() => {
      this.#written.put(String(message.timestamp), message);
    });
    return outcome;
  }

  /** A conversation may have moved from a number to an account since the message was written. */
  #current(audience: Audience): Audience {
    if (!('person' in audience) || !isPhoneIdentity(audience.person.serviceId)) return audience;
    return { person: this.#context.directory.recipient(audience.person.serviceId) };
  }

  #conversationOf(audience: Audience): string {
    const { directory, self } = this.#context;
    if ('group' in audience) return toBase64(audience.group.id);
    return directory.conversationOf('person' in audience ? audience.person.serviceId : self.name());
  }
}
