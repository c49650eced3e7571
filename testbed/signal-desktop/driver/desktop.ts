// A linked Desktop, driven as its user would: through the actions that its own controls dispatch.
import type { Account } from './account.ts';
import { Instance } from './instance.ts';
import type { Surroundings } from './instance.ts';
import type { Message } from './internals.ts';
import type { Device, LocalServer } from './mock.ts';
import { until, within } from './waiting.ts';

/** A service id, or a group id in base64. */
export type Address = string;

export interface File {
  name: string;
  type: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Draft {
  files?: File[];
  timestamp?: number;
}

const NEVER_MS = 2 ** 30;

export class Desktop extends Instance {
  readonly account: Account;
  #device: Device | undefined;
  #lastTimestamp = 0;

  constructor(shared: Surroundings, folder: string, account: Account) {
    super(shared, folder);
    this.account = account;
  }

  get name(): string {
    return this.account.name;
  }

  get aci(): string {
    return this.account.aci;
  }

  /** The server's record of it. */
  get device(): Device {
    if (!this.#device) throw new Error('this Desktop is not linked');
    return this.#device;
  }

  /** Has the phone scan the code of a launched Desktop. The mock can link only one at a time. */
  async link(server: LocalServer): Promise<void> {
    const { phone } = this.account;
    const provisionURL = String(await this.#event('provisioning-url'));
    const pending = await server.api.waitForProvision();
    const linked = pending.complete({ provisionURL, primaryDevice: phone });
    this.#device = await within(`${this.name}'s Desktop is linked`, linked);
    await this.account.openSession(this.#device);
    await this.#event('storageServiceComplete');
    await this.#event('app-loaded');
  }

  /** Starts a linked Desktop again, and waits until it has handled its queue. */
  async start(): Promise<void> {
    this.launch();
    await this.#event('app-loaded');
  }

  /** Desktop's own id for a conversation, which it begins if there is none. */
  conversationId(address: Address): Promise<string> {
    return this.evaluate(async ({ ConversationController: all }, address) => {
      return (all.get(address) ?? (await all.getOrCreateAndWait(address, 'private'))).id;
    }, address);
  }

  /** Opens a conversation in the window, and gives Desktop's own id for it. */
  async open(address: Address): Promise<string> {
    const id = await this.conversationId(address);
    await this.#show(id);
    return id;
  }

  closeConversation(): Promise<void> {
    return this.#show(undefined);
  }

  /** Writes a message and presses Send. It gives the message's timestamp, and does not wait. */
  async write(
    to: Address,
    text: string,
    { files = [], timestamp = this.#now() }: Draft = {},
  ): Promise<number> {
    const id = await this.open(to);
    const draftAttachments = files.length > 0 ? await this.#attach(id, files) : [];
    await this.evaluate(
      (window, id, draft) => window.reduxActions.composer.sendMultiMediaMessage(id, draft),
      id,
      { message: text, draftAttachments, timestamp },
    );
    return timestamp;
  }

  /** Waits until a message of ours has gone to everyone, or is shown as failed. */
  outcome(timestamp: number): Promise<'sent' | 'failed'> {
    return until(`${this.name}'s message is sent or has failed`, async () => {
      const states = Object.values(
        (await this.message(timestamp))?.sendStateByConversationId ?? {},
      );
      const has = (status: string) => states.some((state) => state.status === status);
      if (states.length === 0 || has('Pending')) return undefined;
      return has('Failed') ? 'failed' : 'sent';
    });
  }

  /** Writes a message, and waits until it has gone. */
  async send(to: Address, text: string, files: File[] = []): Promise<number> {
    const timestamp = await this.write(to, text, { files });
    if ((await this.outcome(timestamp)) === 'sent') return timestamp;
    const { errors = [] } = await this.shown(timestamp);
    throw new Error(`${this.name}'s message failed: ${errors.map((e) => e.message).join('; ')}`);
  }

  /** The message with this timestamp, in any conversation, if Desktop has one. */
  async message(timestamp: number): Promise<Message | undefined> {
    const found = await this.evaluate(
      (window, timestamp) => window.SignalCI.getMessagesBySentAt(timestamp),
      timestamp,
    );
    return found[0];
  }

  /** Waits until Desktop has the message with this timestamp. */
  shown(timestamp: number): Promise<Message> {
    return until(`${this.name}'s Desktop shows the message`, () => this.message(timestamp));
  }

  /** Presses "Retry Send" on a failed message. */
  async retry(timestamp: number): Promise<void> {
    const { id } = await this.shown(timestamp);
    await this.evaluate((window, id) => window.reduxActions.conversations.retryMessageSend(id), id);
  }

  async edit(timestamp: number, text: string): Promise<void> {
    await this.evaluate(
      (window, { id, conversationId }, message) =>
        window.reduxActions.composer.sendEditedMessage(conversationId, {
          targetMessageId: id,
          message,
        }),
      await this.shown(timestamp),
      text,
    );
  }

  async deleteForEveryone(timestamp: number): Promise<void> {
    await this.evaluate(
      (window, { id }) => window.reduxActions.conversations.deleteMessagesForEveryone([id]),
      await this.shown(timestamp),
    );
  }

  async react(timestamp: number, emoji: string): Promise<void> {
    await this.evaluate(
      (window, { id }, emoji) =>
        window.reduxActions.composer.reactToMessage(id, { emoji, remove: false }),
      await this.shown(timestamp),
      emoji,
    );
  }

  /** Posts a picture as a story, to one of the account's lists. */
  async postStory(listId: string, { type, bytes }: File): Promise<void> {
    await this.evaluate(
      async ({ reduxActions: { stories } }, listId, attachment) => {
        await stories.sendStoryModalOpenStateChanged(true);
        await stories.sendStoryMessage([listId], [], attachment, undefined);
      },
      listId,
      { contentType: type, data: bytes, size: bytes.length },
    );
  }

  /** Answers a message request. */
  async answerRequest(from: Address, answer: 'accept' | 'block'): Promise<void> {
    await this.evaluate(
      (window, id, answer) => window.reduxActions.conversations[`${answer}Conversation`](id),
      await this.open(from),
      answer,
    );
  }

  /** What Desktop knows of a conversation, if it has one with this address. */
  conversation(address: Address) {
    return this.evaluate(
      (window, address) => window.ConversationController.get(address)?.attributes,
      address,
    );
  }

  /** Whether it has handled all that it has received, and has nothing queued to send. */
  idle(): Promise<boolean> {
    return this.evaluate(async (window) => {
      await window.waitForEmptyEventQueue();
      const read = (queue: string) =>
        window.ipcRenderer.invoke('sql-channel:read', 'getJobsInQueue', queue);
      const queues = await Promise.all(['conversation', 'single proto'].map(read));
      return queues.flatMap(({ value }) => value).length === 0;
    });
  }

  /** The time, but never the same twice. */
  #now(): number {
    return (this.#lastTimestamp = Math.max(Date.now(), this.#lastTimestamp + 1));
  }

  async #show(id: string | undefined): Promise<void> {
    await this.evaluate(({ reduxActions }, conversationId) => {
      reduxActions.conversations.showConversation({ conversationId });
    }, id);
  }

  async #attach(conversationId: string, files: File[]): Promise<unknown[]> {
    await this.evaluate(
      (window, conversationId, chosen) => {
        const files = chosen.map(({ bytes, name, type }) => new File([bytes], name, { type }));
        return window.reduxActions.composer.processAttachments({
          conversationId,
          files,
          flags: null,
        });
      },
      conversationId,
      files,
    );
    return until('the files are attached', async () => {
      const drafts = (await this.conversation(conversationId))?.draftAttachments ?? [];
      return drafts.filter(({ pending }) => !pending).length === files.length && drafts;
    });
  }

  /** Waits for one of the events that Desktop raises for its own end-to-end tests. */
  #event(name: string): Promise<unknown> {
    return this.waitInWindow(
      `${this.name}'s Desktop reports ${name}`,
      (window, name, timeout) => window.SignalCI.waitForEvent(name, { timeout }),
      name,
      NEVER_MS,
    );
  }
}
