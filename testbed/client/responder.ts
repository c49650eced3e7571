import { deliveryReceipt, encode } from '../content.ts';
import type { Signal } from '../libsignal.ts';
import type { Context } from './context.ts';
import type { GroupSender } from './group-sender.ts';
import type { SendQueue } from './queue.ts';
import type { Arrival, Message } from './receiver.ts';
import { maxResends } from './sender.ts';
import type { Sender } from './sender.ts';
import type { Sessions } from './sessions.ts';

export interface Outbound {
  sessions: Sessions;
  sender: Sender;
  groups: GroupSender;
  queue: SendQueue;
}

/** What a client sends without its user: delivery receipts, resend requests, and resends. */
export class Responder {
  readonly #context: Context;
  readonly #outbound: Outbound;
  readonly #receipts: boolean;

  constructor(context: Context, outbound: Outbound, receipts: boolean) {
    this.#context = context;
    this.#outbound = outbound;
    this.#receipts = receipts;
  }

  async answer(arrival: Arrival): Promise<void> {
    if (arrival.type === 'message') await this.#answerMessage(arrival);
    if (arrival.type === 'undecryptable' && arrival.request) {
      const to = this.#context.directory.recipient(arrival.what.from.aci);
      await this.#outbound.sender.requestResend(to, arrival.request());
    }
  }

  async #answerMessage({ message, conversation }: Arrival & { type: 'message' }): Promise<void> {
    const { signal, self } = this.#context;
    const { from, content } = message;
    const request = content.content?.decryptionErrorMessage;
    if (conversation) await this.#acknowledge(message, conversation);
    if (!request) return;
    const failed = signal.DecryptionErrorMessage.deserialize(request);
    if (failed.deviceId() !== self.deviceId()) return;
    await this.#resend(signal.ProtocolAddress.new(from.aci, from.deviceId), failed);
  }

  /** Only for sealed sender, as the server confirms the rest, and never to a message request. */
  async #acknowledge({ from, timestamp, sealed }: Message, conversation: string): Promise<void> {
    const { directory } = this.#context;
    const { queue, sender } = this.#outbound;
    if (!this.#receipts || !sealed || !directory.isAccepted(from.aci)) return;
    await queue.add(conversation, async () => {
      await sender.send(directory.recipient(from.aci), deliveryReceipt(timestamp));
      return true;
    });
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
    const to = this.#context.directory.recipient(peer.name());
    if (resend) await sender.sendEncoded(to, resend.plaintext, resend);
  }
}
