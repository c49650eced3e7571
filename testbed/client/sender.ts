import { encode, pad } from '../content.ts';
import type { Content } from '../content.ts';
import type { Bytes, Signal } from '../libsignal.ts';
import { checkSize } from './connection.ts';
import type { Context } from './context.ts';
import type { Table } from './database.ts';
import type { Destination, Sessions } from './sessions.ts';

export interface Recipient {
  aci: string;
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
      this.log(to.aci, plaintext, envelope);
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
  log(aci: string, plaintext: Bytes, envelope: Envelope): void {
    this.#log.put(`${aci} ${envelope.timestamp}`, { ...envelope, plaintext, resends: 0 });
  }

  /** Finds a logged message, and counts one more request for it. */
  recall(aci: string, timestamp: number): Logged | undefined {
    const key = `${aci} ${timestamp}`;
    const logged = this.#log.get(key);
    if (!logged) return undefined;
    logged.resends++;
    this.#log.put(key, logged);
    return logged;
  }

  #post(to: Recipient, { timestamp, groupId }: Envelope, encrypt: Encrypt): Promise<void> {
    const { signal, self, chat, anonymousChat } = this.#context;
    const { aci, accessKey } = to;
    const destination = signal.ServiceId.parseFromServiceIdString(aci);
    const request = { destination, timestamp, onlineOnly: false, urgent: true };
    return this.#sessions.withCurrentDevices(async () => {
      if (accessKey) {
        const contents = await this.#forEachDevice(aci, async (address) =>
          this.#seal(await encrypt(address), address, groupId),
        );
        for (const copy of contents) checkSize(copy.contents);
        await anonymousChat.sendMessage({ ...request, contents, auth: { accessKey } });
        return;
      }
      const contents = await this.#forEachDevice(aci, encrypt);
      for (const copy of contents) checkSize(copy.contents.serialize());
      if (aci === self.name()) await chat.sendSyncMessage({ ...request, contents });
      else await chat.sendMessage({ ...request, contents });
    });
  }

  #forEachDevice<T>(aci: string, encrypt: (address: Destination['address']) => Promise<T>) {
    return this.#context.database.transact(async () => {
      const copies = [];
      for (const { address, registrationId } of await this.#sessions.destinations(aci)) {
        const contents = await encrypt(address);
        copies.push({ deviceId: address.deviceId(), registrationId, contents });
      }
      return copies;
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
