// A Signal device on the real libsignal, with no server between it and others.
import { randomUUID } from 'node:crypto';

import { Device } from 'pqwrap';
import { interpose, type InterposeOptions, type SignalEvent } from 'pqwrap/signal';

import type { Database } from '../../testbed/client/database.ts';
import { openStores, type Stores } from '../../testbed/client/store.ts';
import {
  type Content,
  dataMessageOf,
  decodePadded,
  deliveryReceipt,
  encode,
  pad,
} from '../../testbed/content.ts';
import type { Bytes, Libsignal, Signal } from '../../testbed/libsignal.ts';

export const padded = (content: Content): Bytes => pad(encode(content));
export const shown = (bytes: Bytes): unknown => dataMessageOf(decodePadded(bytes))?.body;

const inMemory = {
  table() {
    const rows = new Map<string, unknown>();
    return {
      get: (key: string) => rows.get(key),
      put: (key: string, value: unknown) => rows.set(key, value),
      delete: (key: string) => rows.delete(key),
      entries: () => [...rows],
    };
  },
} as unknown as Database;

export class Peer {
  readonly account = randomUUID();
  readonly address: Signal.ProtocolAddress;
  readonly store: Stores;
  readonly device: Device;
  readonly events: SignalEvent[] = [];
  readonly stock: Libsignal;
  readonly signal: Libsignal;
  readonly #identityKey: Signal.PrivateKey;

  constructor(
    stock: Libsignal,
    name: string,
    options: Partial<InterposeOptions> = {},
    addLayer = interpose,
  ) {
    this.stock = stock;
    this.address = stock.ProtocolAddress.new(this.account, 2);
    this.#identityKey = stock.PrivateKey.generate();
    const identityKey = this.#identityKey.serialize();
    this.store = openStores(stock, inMemory, { identityKey, registrationId: 1 });
    this.device = options.device ?? Device.create({ name });
    const onEvent = (event: SignalEvent): void => void this.events.push(event);
    this.signal = addLayer(stock, { onEvent, ...options, device: this.device });
  }

  get last(): SignalEvent | undefined {
    return this.events.at(-1);
  }

  /** Starts a Signal session with `other`, from prekeys that it would have published. */
  async connect(other: Peer): Promise<void> {
    const bundle = await other.#publish();
    await this.stock.processPreKeyBundle(
      bundle,
      other.address,
      this.address,
      this.store,
      this.store,
    );
  }

  encrypt(to: Peer, content: Content, signal = this.signal): Promise<Signal.CiphertextMessage> {
    return signal.signalEncrypt(padded(content), to.address, this.address, this.store, this.store);
  }

  decrypt(from: Peer, message: Signal.CiphertextMessage, signal = this.signal): Promise<Bytes> {
    const { store, address } = this;
    const bytes = message.serialize();
    if (message.type() === (signal.CiphertextMessageType.Whisper as number)) {
      const whisper = signal.SignalMessage.deserialize(bytes);
      return signal.signalDecrypt(whisper, from.address, address, store, store);
    }
    const first = signal.PreKeySignalMessage.deserialize(bytes);
    const stores = [store, store, store, store, store] as const;
    return signal.signalDecryptPreKey(first, from.address, address, ...stores);
  }

  /** What `to` gets from its layer. */
  async send(to: Peer, content: Content): Promise<Bytes> {
    return to.decrypt(this, await this.encrypt(to, content));
  }

  /** What someone who had broken Signal's own encryption would hold. */
  async beneath(to: Peer, content: Content): Promise<Bytes> {
    return to.decrypt(this, await this.encrypt(to, content), to.stock);
  }

  /** Sends any bytes through Signal's own encryption, as someone who had broken it could. */
  async inject(to: Peer, bytes: Bytes): Promise<Bytes> {
    const { stock, store } = this;
    const message = await stock.signalEncrypt(bytes, to.address, this.address, store, store);
    return to.decrypt(this, message);
  }

  /** Swaps cards and confirms a session, on receipts alone. */
  async meet(other: Peer): Promise<void> {
    await this.connect(other);
    await this.send(other, deliveryReceipt(1));
    await other.send(this, deliveryReceipt(2));
    await this.send(other, deliveryReceipt(3));
    await other.send(this, deliveryReceipt(4));
  }

  certificate(trustRoot: Signal.PrivateKey): Signal.SenderCertificate {
    const serverKey = this.stock.PrivateKey.generate();
    const server = this.stock.ServerCertificate.new(1, serverKey.getPublicKey(), trustRoot);
    const key = this.#identityKey.getPublicKey();
    return this.stock.SenderCertificate.new(this.account, null, 2, key, 2000, server, serverKey);
  }

  async #publish(): Promise<Signal.PreKeyBundle> {
    const { stock, store } = this;
    const curve = stock.PrivateKey.generate();
    const curveKey = curve.getPublicKey();
    const curveSignature = this.#identityKey.sign(curveKey.serialize());
    const kyber = stock.KEMKeyPair.generate();
    const kyberSignature = this.#identityKey.sign(kyber.getPublicKey().serialize());
    await store.saveSignedPreKey(
      1,
      stock.SignedPreKeyRecord.new(1, 0, curveKey, curve, curveSignature),
    );
    await store.saveKyberPreKey(1, stock.KyberPreKeyRecord.new(1, 0, kyber, kyberSignature));
    const signed = [1, curveKey, curveSignature, this.#identityKey.getPublicKey()] as const;
    const lastResort = [1, kyber.getPublicKey(), kyberSignature] as const;
    return stock.PreKeyBundle.new(1, 2, null, null, ...signed, ...lastResort);
  }
}
