import { encode, pad } from '../content.ts';
import type { Content } from '../content.ts';
import type { Bytes, Signal } from '../libsignal.ts';
import { checkSize } from './connection.ts';
import type { Context } from './context.ts';
import type { Table } from './database.ts';
import type { Destination, Sessions } from './sessions.ts';

export interface Recipient {
  /** An account, or a phone-number identity. */
  serviceId: string;
  /** With it, the message goes by sealed sender. */
  accessKey?: Bytes | undefined;
}

export interface Envelope {
  timestamp: number;
  groupId?: Bytes | undefined;
}

export interface Logged extends Envelope {
  plaintext: Bytes;
  resends: number;
}

type Encrypt = (address: Signal.ProtocolAddress) => Promise<Signal.CiphertextMessage>;

/** Desktop's limit. Its other one, 14 days, is longer than any testbed lives. */
export const maxResends = 5;

/** Sends to one account: a copy for each of its devices, in one request. */
export class Sender {
  readonly #context: Context;
  readonly #sessions: Sessions;
  readonly #log: Table<Logged>;
  #lastTimestamp = 0;

  constructor(context: Context, sessions: Sessions) {
    this.#context = context;
    this.#sessions = sessions;
    this.#log = context.database.table('sent');
  }

  /** Signal names a message by its time, so no two get the same. */
  timestamp(): number {
    this.#lastTimestamp = Math.max(Date.now(), this.#lastTimestamp + 1);
    return this.#lastTimestamp;
  }

  async send(
    to: Recipient,
    content: Content,
    envelope: Envelope = { timestamp: this.timestamp() },
  ): Promise<void> {
    const plaintext = encode(content);
    await this.#context.database.transact(() => {
      this.log(to.serviceId, plaintext, envelope);
    });
    await this.sendEncoded(to, plaintext, envelope);
  }

  sendEncoded(to: Recipient, plaintext: Bytes, envelope: Envelope): Promise<void> {
    const { signal, self, store } = this.#context;
    return this.#post(to, envelope, (address) =>
      signal.signalEncrypt(pad(plaintext), address, self, store, store),
    );
  }

  /** The session is in doubt, so this goes outside it, and past any layer. */
  requestResend(to: Recipient, request: Signal.DecryptionErrorMessage): Promise<void> {
    const message = this.#context.signal.PlaintextContent.from(request).asCiphertextMessage();
    return this.#post(to, { timestamp: this.timestamp() }, () => Promise.resolve(message));
  }

  /** Keeps a plaintext in case its recipient asks for it again. */
  log(serviceId: string, plaintext: Bytes, envelope: Envelope): void {
    this.#log.put(`${serviceId} ${envelope.timestamp}`, { ...envelope, plaintext, resends: 0 });
  }

  /** Finds a logged message, and counts one more request for it. */
  recall(serviceId: string, timestamp: number): Logged | undefined {
    const key = `${serviceId} ${timestamp}`;
    const logged = this.#log.get(key);
    if (!logged) return undefined;
    logged.resends++;
    this.#log.put(key, logged);
    return logged;
  }

  #post(to: Recipient, { timestamp, groupId }: Envelope, encrypt: Encrypt): Promise<void> {
    const { signal, self, chat, anonymousChat } = this.#context;
    const { serviceId, accessKey } = to;
    const destination = signal.ServiceId.parseFromServiceIdString(serviceId);
    const request = { destination, timestamp, onlineOnly: false, urgent: true };
    return this.#sessions.withCurrentDevices(async () => {
      if (accessKey) {
        const contents = await this.#forEachDevice(serviceId, async (address) =>
          this.#seal(await encrypt(address), address, groupId),
        );
        for (const copy of contents) checkSize(copy.contents);
        await anonymousChat.sendMessage({ ...request, contents, auth: { accessKey } });
        return;
      }
      const contents = await this.#forEachDevice(serviceId, encrypt);
      for (const copy of contents) checkSize(copy.contents.serialize());
      if (serviceId === self.name()) await chat.sendSyncMessage({ ...request, contents });
      else await chat.sendMessage({ ...request, contents });
    });
  }

  #forEachDevice<T>(serviceId: string, encrypt: (address: Destination['address']) => Promise<T>) {
    return this.#context.database.transact(async () => {
      const copies = (await this.#sessions.destinations(serviceId)).map(
        async ({ address, registrationId }) => {
          return { deviceId: address.deviceId(), registrationId, contents: await encrypt(address) };
        },
      );
      // As in Desktop, one copy's failure does not stop the others from being encrypted.
      await Promise.allSettled(copies);
      return Promise.all(copies);
    });
  }

  #seal(message: Signal.CiphertextMessage, address: Signal.ProtocolAddress, groupId?: Bytes) {
    const { signal, certificate, store } = this.#context;
    const hint = signal.ContentHint.Resendable;
    return signal.sealedSenderEncrypt(
      signal.UnidentifiedSenderMessageContent.new(message, certificate, hint, groupId ?? null),
      address,
      store,
    );
  }
}
