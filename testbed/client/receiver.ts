import { dataMessageOf, decodePadded, Proto } from '../content.ts';
import { toFailure } from '../failure.ts';
import type { Failure } from '../failure.ts';
import { addressOf } from '../libsignal.ts';
import type { Address, Bytes, Signal } from '../libsignal.ts';
import { fromBase64 } from './connection.ts';
import type { Context, Identity } from './context.ts';
import type { Table } from './database.ts';
import { Reader } from './reader.ts';

export interface Message {
  from: Address;
  /** Our account, or our phone-number identity. */
  to: string;
  timestamp: number;
  sealed: boolean;
  senderKey: boolean;
  /** Of the envelope's content, as the server saw it. */
  size: number;
  content: Proto.Content;
}

export interface Undecryptable {
  from: Address;
  timestamp: number;
  failure: Failure;
}

export type Arrival =
  /** `conversation` is set for a message that its sender can expect a receipt for. */
  | { type: 'message'; message: Message; conversation: string | undefined }
  /** There is no `request` for what was sent to our number, since we never write from there. */
  | { type: 'undecryptable'; what: Undecryptable; request?: () => Signal.DecryptionErrorMessage }
  | { type: 'duplicate' }
  | { type: 'invalid'; failure: Failure };

interface Unsealed {
  sender: Signal.ProtocolAddress;
  type: Signal.CiphertextMessageType;
  ciphertext: Bytes;
}

/** Plaintext goes past libsignal's decryption and so past any layer. Anyone could have written it. */
function keepOnlyResendRequest(content: Proto.Content): void {
  const request = content.content?.decryptionErrorMessage ? content.content : null;
  Object.assign(content, Proto.Content.decode(new Uint8Array()), { content: request });
}

/** Turns envelopes into messages. Call it in a transaction, and acknowledge after the commit. */
export class Receiver {
  readonly #context: Context;
  readonly #trustRoots: Signal.PublicKey[];
  readonly #history: Table<Message>;
  readonly #reader: Reader;

  constructor(context: Context) {
    const { signal, endpoint, database } = context;
    this.#context = context;
    this.#trustRoots = endpoint.trustRoots.map((root) =>
      signal.PublicKey.deserialize(fromBase64(root)),
    );
    this.#history = database.table('received');
    this.#reader = new Reader(context);
  }

  /** Every message that was ever committed, in this run or an earlier one. */
  history(): Message[] {
    return this.#history.entries().map(([, message]) => message);
  }

  async receive(bytes: Bytes): Promise<Arrival> {
    try {
      return await this.#receive(Proto.Envelope.decode(bytes));
    } catch (error) {
      return { type: 'invalid', failure: toFailure(error) };
    }
  }

  async #receive(envelope: Proto.Envelope): Promise<Arrival> {
    const { signal } = this.#context;
    const body = envelope.content ?? new Uint8Array();
    const sealed = envelope.type === Proto.Envelope.Type.UNIDENTIFIED_SENDER;
    const identity = this.#addressee(envelope);
    const byNumber = identity === this.#context.byNumber;
    if (byNumber && envelope.type !== Proto.Envelope.Type.PREKEY_MESSAGE) {
      throw new Error('only a prekey message can be sent to a number');
    }
    const unsealed = sealed ? await this.#unseal(body) : this.#identify(envelope, body);
    const { sender, type, ciphertext } = unsealed;
    const origin = { from: addressOf(sender), timestamp: Number(envelope.clientTimestamp) };
    let padded: Bytes;
    try {
      padded = await this.#decrypt(unsealed, identity);
    } catch (error) {
      const failure = toFailure(error);
      if (failure.code === signal.ErrorCode.DuplicatedMessage) return { type: 'duplicate' };
      const { timestamp, from } = origin;
      const request = () =>
        signal.DecryptionErrorMessage.forOriginal(ciphertext, type, timestamp, from.deviceId);
      return { type: 'undecryptable', what: { ...origin, failure }, ...(!byNumber && { request }) };
    }
    const senderKey = type === signal.CiphertextMessageType.SenderKey;
    const content = decodePadded(padded);
    if (type === signal.CiphertextMessageType.Plaintext) keepOnlyResendRequest(content);
    const message = {
      ...origin,
      to: identity.self.name(),
      sealed,
      senderKey,
      size: body.length,
      content,
    };
    await this.#accept(message, sender);
    return { type: 'message', message, conversation: await this.#reader.read(message) };
  }

  #addressee({ destinationServiceIdBinary: binary }: Proto.Envelope): Identity {
    const { signal, byNumber } = this.#context;
    const to = binary && signal.ServiceId.parseFromServiceIdBinary(binary).getServiceIdString();
    return to === byNumber.self.name() ? byNumber : this.#context;
  }

  async #accept(message: Message, sender: Signal.ProtocolAddress): Promise<void> {
    const { signal, store } = this.#context;
    const claimed = dataMessageOf(message.content)?.timestamp;
    if (claimed !== undefined && Number(claimed) !== message.timestamp) {
      throw new Error("a message's timestamp differs from its envelope's");
    }
    const key = message.content.senderKeyDistributionMessage;
    if (key?.length) {
      const distribution = signal.SenderKeyDistributionMessage.deserialize(key);
      await signal.processSenderKeyDistributionMessage(sender, distribution, store);
    }
    // Desktop hides a second copy of a message. Here it stays, so that a test can count.
    this.#history.put(crypto.randomUUID(), message);
  }

  async #unseal(body: Bytes): Promise<Unsealed> {
    const { signal, store } = this.#context;
    const inner = await signal.sealedSenderDecryptToUsmc(body, store);
    const certificate = inner.senderCertificate();
    if (!certificate.validateWithTrustRoots(this.#trustRoots, Date.now())) {
      throw new Error("the sender's certificate is invalid");
    }
    return {
      sender: signal.ProtocolAddress.new(certificate.senderUuid(), certificate.senderDeviceId()),
      // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- typed as a number
      type: inner.msgType(),
      ciphertext: inner.contents(),
    };
  }

  #identify(envelope: Proto.Envelope, ciphertext: Bytes): Unsealed {
    const { CiphertextMessageType, ProtocolAddress, ServiceId } = this.#context.signal;
    const types = new Map<number | null, Signal.CiphertextMessageType>([
      [Proto.Envelope.Type.DOUBLE_RATCHET, CiphertextMessageType.Whisper],
      [Proto.Envelope.Type.PREKEY_MESSAGE, CiphertextMessageType.PreKey],
      [Proto.Envelope.Type.PLAINTEXT_CONTENT, CiphertextMessageType.Plaintext],
    ]);
    const type = types.get(envelope.type);
    const { sourceServiceIdBinary: account, sourceDeviceId: deviceId } = envelope;
    if (!type || !account || !deviceId) throw new Error('an envelope lacks its type or sender');
    const sender = ProtocolAddress.new(ServiceId.parseFromServiceIdBinary(account), deviceId);
    return { sender, type, ciphertext };
  }

  async #decrypt(
    { sender, type, ciphertext }: Unsealed,
    { self, store }: Identity,
  ): Promise<Bytes> {
    const { signal } = this.#context;
    switch (type) {
      case signal.CiphertextMessageType.Whisper: {
        const message = signal.SignalMessage.deserialize(ciphertext);
        return signal.signalDecrypt(message, sender, self, store, store);
      }
      case signal.CiphertextMessageType.PreKey: {
        const message = signal.PreKeySignalMessage.deserialize(ciphertext);
        return signal.signalDecryptPreKey(message, sender, self, store, store, store, store, store);
      }
      case signal.CiphertextMessageType.SenderKey:
        return signal.groupDecrypt(sender, store, ciphertext);
      case signal.CiphertextMessageType.Plaintext:
        return signal.PlaintextContent.deserialize(ciphertext).body();
    }
  }
}
