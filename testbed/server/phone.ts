import { EnvelopeType, ServiceIdKind } from '@signalapp/mock-server';
import type { Device, PrimaryDevice } from '@signalapp/mock-server';
import type { Proto } from '../content.ts';
import type { Address } from '../libsignal.ts';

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

/** An account's unmodified phone, played by the mock server's primary device. */
export class Phone implements Address {
  readonly aci: string;
  readonly deviceId = 1;
  readonly primary: PrimaryDevice;
  /** All that it has decrypted, in order. */
  readonly inbox: PhoneMessage[] = [];
  /** While it is off, its copies are thrown away. That spares a benchmark their decryption. */
  off = false;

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

  /** Starts a new Signal session with a linked device, and returns an envelope for it. */
  async encryptText(target: Device, body: string): Promise<Buffer<ArrayBuffer>> {
    await this.primary.addSingleUseKey(target, await target.popSingleUseKey(ServiceIdKind.ACI));
    return this.primary.encryptText(target, body);
  }
}
