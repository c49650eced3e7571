import { deliveryReceipt, encode } from '../content.ts';
import type { Bytes, Signal } from '../libsignal.ts';
import type { Context } from './context.ts';
import type { GroupSender } from './group-sender.ts';
import type { Arrival, Message } from './receiver.ts';
import { maxResends } from './sender.ts';
import type { Recipient, Sender } from './sender.ts';
import type { Sessions } from './sessions.ts';

export interface Outbound {
  sessions: Sessions;
  sender: Sender;
  groups: GroupSender;
}

/** What a client sends without its user: delivery receipts, resend requests, and resends. */
export class Responder {
  readonly #context: Context;
  readonly #outbound: Outbound;
  readonly #receipts: boolean;
  readonly #accessKeys = new Map<string, Bytes>();

  constructor(context: Context, outbound: Outbound, receipts: boolean) {
    this.#context = context;
    this.#outbound = outbound;
    this.#receipts = receipts;
  }

  /** From now on, answers to this account go by sealed sender if they can. */
  remember({ aci, accessKey }: Recipient): void {
    if (accessKey) this.#accessKeys.set(aci, accessKey);
  }

  async answer(arrival: Arrival): Promise<void> {
    if (arrival.type === 'message') await this.#answerMessage(arrival.message);
    if (arrival.type === 'undecryptable') {
      const to = this.#recipient(arrival.what.from.aci);
      await this.#outbound.sender.requestResend(to, arrival.request());
    }
  }

  async #answerMessage({ from, timestamp, content: { content } }: Message): Promise<void> {
    const { signal, self } = this.#context;
    if (content?.decryptionErrorMessage) {
      const request = signal.DecryptionErrorMessage.deserialize(content.decryptionErrorMessage);
      if (request.deviceId() !== self.deviceId()) return;
      await this.#resend(signal.ProtocolAddress.new(from.aci, from.deviceId), request);
    } else if (this.#receipts && (content?.dataMessage ?? content?.editMessage)) {
      await this.#outbound.sender.send(this.#recipient(from.aci), deliveryReceipt(timestamp));
    }
  }

  /** Ends the session that failed, and sends the logged plaintext through a new one. */
  async #resend(peer: Signal.ProtocolAddress, request: Signal.DecryptionErrorMessage) {
    const { sessions, sender, groups } = this.#outbound;
    const resend = await this.#context.database.transact(async () => {
      const logged = sender.recall(peer.name(), request.timestamp());
      if (!logged || logged.resends > maxResends) return undefined;
      const ratchetKey = request.ratchetKey();
      if (ratchetKey) await sessions.archive(peer, ratchetKey);
      // A member who could not read a group message gets our sender key along with it.
      const key = logged.groupId ? await groups.keyMessage(logged.groupId) : {};
      return { ...logged, plaintext: Buffer.concat([logged.plaintext, encode(key)]) };
    });
    if (resend) await sender.sendEncoded(this.#recipient(peer.name()), resend.plaintext, resend);
  }

  #recipient(aci: string): Recipient {
    return { aci, accessKey: this.#accessKeys.get(aci) };
  }
}
