import { EnvelopeType, ServiceIdKind } from '@signalapp/mock-server';
import type { Device, PrimaryDevice } from '@signalapp/mock-server';
import { encode, text, withFields } from '../content.ts';
import type { Content, Proto } from '../content.ts';
import type { Address, Bytes } from '../libsignal.ts';

export interface PhoneMessage {
  from: Address;
  senderKey: boolean;
  content: Proto.Content;
}

type Decrypt = (
  source: Device | undefined,
  kind: ServiceIdKind,
  type: EnvelopeType,
  ciphertext: Buffer,
) => Promise<{ content: Proto.Content }>;

type Encrypt = (
  target: Device,
  plaintext: Bytes,
  options: { timestamp: number },
) => Promise<Buffer<ArrayBuffer>>;

/** An account's unmodified phone, played by the mock server's primary device. */
export class Phone implements Address {
  readonly aci: string;
  readonly deviceId = 1;
  readonly primary: PrimaryDevice;
  /** All that it has decrypted, in order. */
  readonly inbox: PhoneMessage[] = [];
  /** While it is off, its copies are thrown away. That spares a benchmark their decryption. */
  off = false;
  #lastTimestamp = 0;

  constructor(primary: PrimaryDevice) {
    this.aci = primary.device.aci;
    this.primary = primary;
    // The public queues drop typing and unknown kinds, so listen one step before them.
    const inside = primary as unknown as { decrypt: Decrypt };
    const decrypt = inside.decrypt.bind(primary);
    inside.decrypt = async (source, kind, type, ciphertext) => {
      const result = await decrypt(source, kind, type, ciphertext);
      if (source && type !== EnvelopeType.SealedSender) {
        const from = { aci: source.aci, deviceId: source.deviceId };
        const senderKey = type === EnvelopeType.SenderKey;
        this.inbox.push({ from, senderKey, content: result.content });
      }
      return result;
    };
  }

  /** Starts a new Signal session with a linked device, and makes an envelope for it. */
  async encrypt(
    target: Device,
    what: string | Content,
  ): Promise<{ envelope: Buffer<ArrayBuffer>; timestamp: number }> {
    const timestamp = (this.#lastTimestamp = Math.max(Date.now(), this.#lastTimestamp + 1));
    const draft = typeof what === 'string' ? text(what) : what;
    const plaintext = encode(withFields(draft, { timestamp: BigInt(timestamp) }));
    await this.primary.addSingleUseKey(target, await target.popSingleUseKey(ServiceIdKind.ACI));
    // The public methods encrypt only the kinds of Content that the mock can build.
    const inside = this.primary as unknown as { encrypt: Encrypt };
    return { envelope: await inside.encrypt(target, plaintext, { timestamp }), timestamp };
  }

  /** Answers someone who wrote to this phone's number, with the proof that it is this account's. */
  async encryptAnswer(target: Device, body: string): Promise<Buffer<ArrayBuffer>> {
    await this.primary.addSingleUseKey(target, await target.popSingleUseKey(ServiceIdKind.ACI));
    return this.primary.encryptText(target, body, { withPniSignature: true });
  }
}
