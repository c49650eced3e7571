import { dataMessageOf, inGroup, withFields } from '../content.ts';
import type { Content, DataMessage, Pointer } from '../content.ts';
import type { Layer } from '../layer.ts';
import type { Bytes } from '../libsignal.ts';
import { Attachments } from './attachments.ts';
import type { Line } from './chats.ts';
import { keepAlive } from './connection.ts';
import type { Context } from './context.ts';
import type { Group, Shared } from './directory.ts';
import { Dispatcher } from './dispatcher.ts';
import type { Audience } from './dispatcher.ts';
import { GroupSender } from './group-sender.ts';
import type { GroupOutcome } from './group-sender.ts';
import { Inbound } from './inbound.ts';
import type { ClientOptions, Hooks } from './options.ts';
import { Outbox } from './outbox.ts';
import type { Written } from './outbox.ts';
import { SendQueue } from './queue.ts';
import { Receiver } from './receiver.ts';
import type { Message } from './receiver.ts';
import { Responder } from './responder.ts';
import type { Outbound } from './responder.ts';
import { Sender } from './sender.ts';
import type { Recipient } from './sender.ts';
import { Sessions } from './sessions.ts';
import { startUp } from './start.ts';

export type { Group };

export interface SendOptions {
  /** In place of the clock's. */
  timestamp?: number | undefined;
  /** One attempt, past the queue, the chats and the directory: for benchmarks and forgers. */
  direct?: boolean | undefined;
}

export interface Sent extends GroupOutcome {
  timestamp: number;
}

/** A file after the layer's own cipher, or back from it, and how long that took. */
export interface TimedFile {
  bytes: Bytes;
  ms: number;
}

/** A longer body goes as an attachment of this type, with its start left in the message. */
export const maxBodySize = 2048;
export const longTextType = 'text/x-signal-plain';

function timed(work: () => Bytes | undefined): Promise<TimedFile> {
  const start = performance.now();
  const bytes = work();
  if (!bytes) throw new Error('this client has no layer that encrypts files');
  return Promise.resolve({ bytes, ms: performance.now() - start });
}

/**
 * A headless linked device that uses libsignal as Signal Desktop does. It knows nothing of the
 * layer's workings. Every method takes and resolves to plain data, so it can run in any process.
 */
export class Client {
  readonly #context: Context;
  readonly #layer: Layer;
  readonly #inbound: Inbound;
  readonly #outbound: Outbound;
  readonly #dispatcher: Dispatcher;
  readonly #outbox: Outbox;
  readonly #receiver: Receiver;
  readonly #attachments: Attachments;
  readonly #keepAlive: NodeJS.Timeout;

  static async start(options: ClientOptions, hooks: Hooks): Promise<Client> {
    const inbound = new Inbound(hooks);
    const { context, layer } = await startUp(options, hooks, inbound);
    const client = new Client(context, layer, inbound, options);
    await client.#outbox.resume();
    return client;
  }

  private constructor(context: Context, layer: Layer, inbound: Inbound, options: ClientOptions) {
    const sessions = new Sessions(context);
    const sender = new Sender(context, sessions);
    const groups = new GroupSender(context, sessions, sender);
    const queue = new SendQueue();
    this.#context = context;
    this.#layer = layer;
    this.#inbound = inbound;
    this.#outbound = { sessions, sender, groups, queue };
    this.#dispatcher = new Dispatcher(context, sender, groups, options.transcripts);
    this.#outbox = new Outbox(context, queue, this.#dispatcher, options.retries);
    this.#receiver = new Receiver(context);
    this.#attachments = new Attachments(context);
    this.#keepAlive = keepAlive([context.chat, context.anonymousChat]);
    const responder = new Responder(context, this.#outbound, options.receipts);
    inbound.start({ database: context.database, receiver: this.#receiver, responder });
  }

  /**
   * Sends to a person, then a transcript to our own devices, and resolves to the timestamp. Like
   * the two below, it settles as the first attempt does. `written` tells what happens after that.
   */
  async send(to: Recipient, draft: Content, options?: SendOptions): Promise<number> {
    return (await this.#write({ person: to }, draft, options)).timestamp;
  }

  /** Fails only if it reaches nobody. */
  sendToGroup(group: Group, draft: Content, options?: SendOptions): Promise<Sent> {
    return this.#write({ group }, inGroup(draft, group), options);
  }

  sendStory(viewers: Recipient[], story: Content): Promise<Sent> {
    return this.#write({ viewers }, story);
  }

  /** The user's Retry on a failed message. It goes under its old timestamp. */
  async retry(timestamp: number): Promise<void> {
    await this.#outbox.retry(timestamp);
  }

  /** Lets enough time pass for each pending message to have another attempt. */
  retryPending(): Promise<void> {
    return this.#outbound.queue.retry();
  }

  /** All that the user has written here, and whether it is pending, sent or failed. */
  written(): Promise<Written[]> {
    return this.#context.database.transact(() => this.#outbox.written());
  }

  /** What the window shows for a service id, or for a group's id in base64. */
  chat(address: string): Promise<Line[]> {
    const { database, directory, chats } = this.#context;
    const isHere = ({ conversation }: Line) =>
      directory.conversationOf(conversation) === directory.conversationOf(address);
    return database.transact(() => chats.lines().filter(isHere));
  }

  /** Takes in new contacts, accepted requests, blocks and group members. */
  learn(shared: Partial<Shared>): Promise<void> {
    return this.#context.database.transact(() => this.#context.directory.learn(shared));
  }

  /** Archives the Signal sessions with an account, and starts new ones with a null message. */
  async resetSessions(to: Recipient): Promise<void> {
    const { sessions, sender } = this.#outbound;
    await this.#context.database.transact(async () => {
      for (const { address } of await sessions.destinations(to.serviceId)) {
        await sessions.archive(address);
      }
    });
    await sender.send(to, { content: { nullMessage: { padding: new Uint8Array(16) } } });
  }

  /** Loses Signal's state for an account, so that its next message has to be sent again. */
  loseSessions(aci: string): Promise<void> {
    return this.#context.database.transact(() => this.#context.store.forget(aci));
  }

  upload(file: Bytes, contentType: string): Promise<Pointer> {
    return this.#attachments.upload(file, contentType);
  }

  download(pointer: Pointer): Promise<Bytes> {
    return this.#attachments.download(pointer);
  }

  async sealFile(aci: string, file: Bytes): Promise<TimedFile> {
    return await timed(() => this.#layer.sealFile?.(aci, file));
  }

  async openFile(sealed: Bytes): Promise<TimedFile> {
    return await timed(() => this.#layer.openFile?.(sealed));
  }

  /** The messages that are committed to its database. */
  history(): Promise<Message[]> {
    return this.#context.database.transact(() => this.#receiver.history());
  }

  /** Resolves once all that has reached it so far is committed and answered. */
  async idle(): Promise<void> {
    await this.#inbound.idle();
    await this.#outbound.queue.idle();
  }

  async stop(): Promise<void> {
    const { chat, anonymousChat, database } = this.#context;
    clearInterval(this.#keepAlive);
    await this.#inbound.stop();
    await this.#outbound.queue.idle();
    await Promise.all([chat.disconnect(), anonymousChat.disconnect()]);
    await database.close();
    this.#layer.close?.();
  }

  async #write(audience: Audience, draft: Content, options: SendOptions = {}): Promise<Sent> {
    const { timestamp = this.#outbound.sender.timestamp(), direct = false } = options;
    const longText = await this.#moveLongText(dataMessageOf(draft) ?? {});
    const content = withFields(draft, { ...longText, timestamp: BigInt(timestamp) });
    const message = { audience, content, timestamp, reached: [] };
    const outcome = direct ? this.#dispatcher.attempt(message) : this.#outbox.write(message);
    return { ...(await outcome), timestamp };
  }

  async #moveLongText({ body, attachments }: DataMessage): Promise<DataMessage> {
    if (!body || Buffer.byteLength(body) <= maxBodySize) return {};
    const { read } = new TextEncoder().encodeInto(body, new Uint8Array(maxBodySize));
    const whole = await this.upload(Buffer.from(body), longTextType);
    return { body: body.slice(0, read), attachments: [whole, ...(attachments ?? [])] };
  }
}
