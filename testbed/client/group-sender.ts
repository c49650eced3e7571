import { randomUUID } from 'node:crypto';
import { encode, pad } from '../content.ts';
import type { Content } from '../content.ts';
import { toFailure } from '../failure.ts';
import type { Failure } from '../failure.ts';
import type { Bytes } from '../libsignal.ts';
import { checkSize, toBase64 } from './connection.ts';
import type { Context } from './context.ts';
import type { Table } from './database.ts';
import type { Envelope, Recipient, Sender } from './sender.ts';
import type { Destination, Sessions } from './sessions.ts';

export interface GroupOutcome {
  /** False if it fell back to a copy for each device. */
  senderKey: boolean;
  /** The members whom it did not reach, by account. */
  failures: Record<string, Failure>;
}

/** Our sender key for one group or story, and the devices that have been given it. */
interface Distribution {
  id: string;
  holders: string[];
}

function audienceName(groupId: Bytes | undefined): string {
  return groupId ? toBase64(groupId) : 'story';
}

function holderName({ address, registrationId }: Destination): string {
  return `${address.toString()} ${registrationId}`;
}

export class GroupSender {
  readonly #context: Context;
  readonly #sessions: Sessions;
  readonly #sender: Sender;
  readonly #distributions: Table<Distribution>;

  constructor(context: Context, sessions: Sessions, sender: Sender) {
    this.#context = context;
    this.#sessions = sessions;
    this.#sender = sender;
    this.#distributions = context.database.table('distribution');
  }

  /** An envelope without a group id is a story's. */
  async send(to: Recipient[], content: Content, envelope: Envelope): Promise<GroupOutcome> {
    try {
      await this.#sessions.withCurrentDevices(() => this.#bySenderKey(to, content, envelope));
      return { senderKey: true, failures: {} };
    } catch (error) {
      // Desktop takes a numeric code for the server's or libsignal's last word.
      if (typeof toFailure(error).code === 'number') throw error;
      return { senderKey: false, failures: await this.#oneByOne(to, content, envelope) };
    }
  }

  /** Content that hands over our sender key for a group, if we have one. Needs a transaction. */
  async keyMessage(groupId: Bytes | undefined): Promise<Content> {
    const { signal, self, store } = this.#context;
    const distribution = this.#distributions.get(audienceName(groupId));
    if (!distribution) return {};
    const message = await signal.SenderKeyDistributionMessage.create(self, distribution.id, store);
    return { senderKeyDistributionMessage: message.serialize() };
  }

  async #oneByOne(to: Recipient[], content: Content, envelope: Envelope) {
    const failures: Record<string, Failure> = {};
    for (const member of to) {
      await this.#sender.send(member, content, envelope).catch((error: unknown) => {
        failures[member.serviceId] = toFailure(error);
      });
    }
    return failures;
  }

  async #bySenderKey(to: Recipient[], content: Content, envelope: Envelope): Promise<void> {
    const { signal, self, database, store, certificate, anonymousChat } = this.#context;
    const { timestamp, groupId } = envelope;
    const { id, devices } = await this.#distribute(to, groupId);
    const payload = await database.transact(async () => {
      const plaintext = encode(content);
      const message = await signal.groupEncrypt(self, id, store, pad(plaintext));
      checkSize(message.serialize());
      for (const { serviceId } of to) this.#sender.log(serviceId, plaintext, envelope);
      const hint = signal.ContentHint.Resendable;
      return signal.sealedSenderMultiRecipientEncrypt({
        content: signal.UnidentifiedSenderMessageContent.new(
          message,
          certificate,
          hint,
          groupId ?? null,
        ),
        recipients: devices.map(({ address }) => address),
        identityStore: store,
        sessionStore: store,
      });
    });
    // The mock checks no endorsement, and this is the form of the call that needs none.
    const request = { payload, timestamp, onlineOnly: false, urgent: true };
    await anonymousChat.sendMultiRecipientMessage({ ...request, auth: 'story' });
  }

  /** Gives our sender key to those who lack it, and makes a new one if a holder has gone. */
  async #distribute(to: Recipient[], groupId: Bytes | undefined) {
    const { database } = this.#context;
    const group = audienceName(groupId);
    const { id, holders, devices, key } = await database.transact(async () => {
      const devices: Destination[] = [];
      for (const { serviceId } of to)
        devices.push(...(await this.#sessions.destinations(serviceId)));
      const present = new Set(devices.map(holderName));
      const last = this.#distributions.get(group);
      const usable = last?.holders.every((holder) => present.has(holder));
      const distribution = last && usable ? last : { id: randomUUID(), holders: [] };
      this.#distributions.put(group, distribution);
      return { ...distribution, devices, key: await this.keyMessage(groupId) };
    });
    const lacking = devices.filter((device) => !holders.includes(holderName(device)));
    for (const member of to) {
      if (!lacking.some(({ address }) => address.name() === member.serviceId)) continue;
      await this.#sender.send(member, key, { timestamp: this.#sender.timestamp(), groupId });
    }
    await database.transact(() => {
      this.#distributions.put(group, { id, holders: devices.map(holderName) });
    });
    return { id, devices };
  }
}
