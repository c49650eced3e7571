import { dataMessageOf, inGroup, transcriptOf, withFields } from '../content.ts';
import type { Content, DataMessage, Pointer } from '../content.ts';
import { loadLayer } from '../layer.ts';
import type { Layer } from '../layer.ts';
import { loadLibsignal } from '../libsignal.ts';
import type { Bytes } from '../libsignal.ts';
import { Tap } from '../tap.ts';
import { Attachments } from './attachments.ts';
import { fetchJson, fromBase64, keepAlive, localNet, quietListener } from './connection.ts';
import type { AnonymousChat, Chat, Context } from './context.ts';
import { Database } from './database.ts';
import { GroupSender } from './group-sender.ts';
import type { GroupOutcome } from './group-sender.ts';
import { Inbound } from './inbound.ts';
import type { ClientOptions, Hooks } from './options.ts';
import { Receiver } from './receiver.ts';
import type { Message } from './receiver.ts';
import { Responder } from './responder.ts';
import type { Outbound } from './responder.ts';
import { Sender } from './sender.ts';
import type { Recipient } from './sender.ts';
import { Sessions } from './sessions.ts';
import { credentialsIn, openStores } from './store.ts';

export interface Group {
  masterKey: Bytes;
  id: Bytes;
  members: Recipient[];
}

/** A file after the layer's own cipher, or back from it, and how long that took. */
export interface TimedFile {
  bytes: Bytes;
  ms: number;
}

/** A longer body goes as an attachment of this type, with its start left in the message. */
export const maxBodySize = 2048;
export const longTextType = 'text/x-signal-plain';

async function startLayer(options: ClientOptions, { report, tamper }: Hooks): Promise<Layer> {
  const real = await loadLibsignal(options.version);
  const tap = options.tap
    ? new Tap((crossing) => report({ type: 'crossing', crossing }), tamper)
    : undefined;
  const layer = await loadLayer(options.layer, {
    libsignal: tap?.beneath(real) ?? real,
    name: options.name,
    home: options.home,
    report: (event) => report({ type: 'layer', event }),
  });
  return { ...layer, libsignal: tap?.above(layer.libsignal) ?? layer.libsignal };
}

async function connect(layer: Layer, options: ClientOptions, inbound: Inbound): Promise<Context> {
  const signal = layer.libsignal;
  const { endpoint, folder } = options;
  const database = new Database(folder);
  const credentials = credentialsIn(database).get('own');
  if (!credentials) throw new Error('this client has not been linked');
  const self = signal.ProtocolAddress.new(credentials.aci, credentials.deviceId);
  const store = openStores(signal, database, credentials);
  const net = localNet(signal, endpoint);
  const [chat, anonymousChat] = (await Promise.all([
    net.connectAuthenticatedChat(self.toString(), credentials.password, true, inbound),
    net.connectUnauthenticatedChat(quietListener),
  ])) as [Chat, AnonymousChat];
  const path = '/v1/certificate/delivery';
  const reply = await fetchJson<{ certificate: string }>(chat, { verb: 'GET', path });
  const certificate = signal.SenderCertificate.deserialize(fromBase64(reply.certificate));
  return { signal, self, database, store, endpoint, chat, anonymousChat, certificate };
}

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
  readonly #transcripts: boolean;
  readonly #inbound: Inbound;
  readonly #outbound: Outbound;
  readonly #receiver: Receiver;
  readonly #responder: Responder;
  readonly #attachments: Attachments;
  readonly #keepAlive: NodeJS.Timeout;

  static async start(options: ClientOptions, hooks: Hooks): Promise<Client> {
    const layer = await startLayer(options, hooks);
    const inbound = new Inbound(hooks);
    return new Client(await connect(layer, options, inbound), layer, inbound, options);
  }

  private constructor(context: Context, layer: Layer, inbound: Inbound, options: ClientOptions) {
    const sessions = new Sessions(context);
    const sender = new Sender(context, sessions);
    this.#context = context;
    this.#layer = layer;
    this.#transcripts = options.transcripts;
    this.#inbound = inbound;
    this.#outbound = { sessions, sender, groups: new GroupSender(context, sessions, sender) };
    this.#receiver = new Receiver(context);
    this.#responder = new Responder(context, this.#outbound, options.receipts);
    this.#attachments = new Attachments(context);
    this.#keepAlive = keepAlive([context.chat, context.anonymousChat]);
    const { database } = context;
    inbound.start({ database, receiver: this.#receiver, responder: this.#responder });
  }

  /** Sends to an account, then a transcript to our own. Resolves to the message's timestamp. */
  async send(to: Recipient, draft: Content): Promise<number> {
    const { signal, self } = this.#context;
    const { content, timestamp } = await this.#prepare(draft);
    const account = signal.ServiceId.parseFromServiceIdString(to.aci).getServiceIdBinary();
    const transcript = transcriptOf(content, timestamp, account);
    const toSelf = to.aci === self.name();
    if (!toSelf) this.#responder.remember(to);
    if (!toSelf || !transcript) {
      await this.#outbound.sender.send(toSelf ? { aci: to.aci } : to, content, { timestamp });
    }
    await this.#sync(transcript, timestamp);
    return timestamp;
  }

  async sendToGroup(group: Group, draft: Content): Promise<GroupOutcome> {
    const { content, timestamp } = await this.#prepare(inGroup(draft, group));
    const others = group.members.filter(({ aci }) => aci !== this.#context.self.name());
    for (const member of others) this.#responder.remember(member);
    const envelope = { timestamp, groupId: group.id };
    const outcome = await this.#outbound.groups.send(others, content, envelope);
    await this.#sync(transcriptOf(content, timestamp, null), timestamp);
    return outcome;
  }

  /** Archives the Signal sessions with an account, and starts new ones with a null message. */
  async resetSessions(to: Recipient): Promise<void> {
    const { sessions, sender } = this.#outbound;
    await this.#context.database.transact(async () => {
      for (const { address } of await sessions.destinations(to.aci)) {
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
  idle(): Promise<void> {
    return this.#inbound.idle();
  }

  async stop(): Promise<void> {
    const { chat, anonymousChat, database } = this.#context;
    clearInterval(this.#keepAlive);
    await this.#inbound.stop();
    await Promise.all([chat.disconnect(), anonymousChat.disconnect()]);
    await database.close();
    this.#layer.close?.();
  }

  async #prepare(draft: Content): Promise<{ content: Content; timestamp: number }> {
    const timestamp = this.#outbound.sender.timestamp();
    const longText = await this.#moveLongText(dataMessageOf(draft) ?? {});
    return { content: withFields(draft, { ...longText, timestamp: BigInt(timestamp) }), timestamp };
  }

  async #moveLongText({ body, attachments }: DataMessage): Promise<DataMessage> {
    if (!body || Buffer.byteLength(body) <= maxBodySize) return {};
    const { read } = new TextEncoder().encodeInto(body, new Uint8Array(maxBodySize));
    const whole = await this.upload(Buffer.from(body), longTextType);
    return { body: body.slice(0, read), attachments: [whole, ...(attachments ?? [])] };
  }

  async #sync(transcript: Content | undefined, timestamp: number): Promise<void> {
    const ourselves = { aci: this.#context.self.name() };
    if (!transcript || !this.#transcripts) return;
    await this.#outbound.sender.send(ourselves, transcript, { timestamp });
  }
}
