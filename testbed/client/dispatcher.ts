// One attempt at a message: to those who lack it, and then a transcript to our own devices.
import { transcriptOf } from '../content.ts';
import type { Content, Transcript } from '../content.ts';
import { toError } from '../failure.ts';
import type { Context } from './context.ts';
import type { Group } from './directory.ts';
import type { GroupOutcome, GroupSender } from './group-sender.ts';
import type { Recipient, Sender } from './sender.ts';

/** Whom a message is for. A story's viewers share a sender key, but are no group. */
export type Audience = { person: Recipient } | { group: Group } | { viewers: Recipient[] };

export interface Outgoing {
  audience: Audience;
  content: Content;
  timestamp: number;
  /** The service ids that have it already, and that a retry leaves out. */
  reached: string[];
}

/** The id of the distribution list that Signal calls My Story. */
const myStory = '00000000-0000-0000-0000-000000000000';
const pairwise: GroupOutcome = { senderKey: false, failures: {} };

export class Dispatcher {
  readonly #context: Context;
  readonly #sender: Sender;
  readonly #groups: GroupSender;
  readonly #transcripts: boolean;

  constructor(context: Context, sender: Sender, groups: GroupSender, transcripts: boolean) {
    this.#context = context;
    this.#sender = sender;
    this.#groups = groups;
    this.#transcripts = transcripts;
  }

  /** Adds to `message.reached`. It fails if it reaches nobody, or if the transcript fails. */
  async attempt(message: Outgoing): Promise<GroupOutcome> {
    const { audience, content, timestamp } = message;
    const outcome = await ('person' in audience
      ? this.#toPerson(message, audience.person)
      : this.#toMany(message, audience));
    const transcript = transcriptOf(content, timestamp, this.#destinationOf(message));
    if (transcript && this.#transcripts) {
      await this.#sender.send({ serviceId: this.#context.self.name() }, transcript, { timestamp });
    }
    return outcome;
  }

  async #toPerson(message: Outgoing, to: Recipient): Promise<GroupOutcome> {
    const { content, timestamp, reached } = message;
    if (reached.length > 0) return pairwise;
    if (to.serviceId !== this.#context.self.name()) {
      await this.#sender.send(to, await this.#signed(content, to), { timestamp });
    } else if (!transcriptOf(content, timestamp, {})) {
      // A note to self goes as its transcript alone.
      await this.#sender.send({ serviceId: to.serviceId }, content, { timestamp });
    }
    reached.push(to.serviceId);
    return pairwise;
  }

  async #toMany(
    { content, timestamp, reached }: Outgoing,
    audience: Exclude<Audience, { person: Recipient }>,
  ): Promise<GroupOutcome> {
    const [all, groupId] =
      'group' in audience ? [audience.group.members, audience.group.id] : [audience.viewers];
    const self = this.#context.self.name();
    const to = all.filter(({ serviceId }) => serviceId !== self && !reached.includes(serviceId));
    if (to.length === 0) return pairwise;
    const outcome = await this.#groups.send(to, content, { timestamp, groupId });
    const served = to.map(({ serviceId }) => serviceId).filter((id) => !outcome.failures[id]);
    reached.push(...served);
    const [failure] = Object.values(outcome.failures);
    if (failure && served.length === 0) throw toError(failure);
    return outcome;
  }

  /** Someone who wrote to our number is shown that the number and the account are one. */
  async #signed(content: Content, { serviceId }: Recipient): Promise<Content> {
    const { signal, directory, store, byNumber } = this.#context;
    const { dataMessage, editMessage } = content.content ?? {};
    if (!(dataMessage ?? editMessage) || !directory.person(serviceId)?.owedSignature)
      return content;
    const { publicKey } = await store.getIdentityKeyPair();
    const signature = (await byNumber.store.getIdentityKeyPair()).signAlternateIdentity(publicKey);
    const pni = signal.Pni.parseFromServiceIdString(byNumber.self.name()).getRawUuidBytes();
    return { ...content, pniSignatureMessage: { pni, signature } };
  }

  /** A group is named inside the message. A story's transcript is addressed to ourselves. */
  #destinationOf({ audience, reached }: Outgoing): Transcript {
    const { signal, self } = this.#context;
    const binary = (serviceId: string) =>
      signal.ServiceId.parseFromServiceIdString(serviceId).getServiceIdBinary();
    const recipients = reached.map((each) => ({ destinationServiceIdBinary: binary(each) }));
    if ('viewers' in audience) {
      return {
        destinationServiceIdBinary: binary(self.name()),
        storyMessageRecipients: recipients.map((each) => ({
          ...each,
          distributionListIds: [myStory],
        })),
      };
    }
    return { ...('person' in audience && recipients[0]), unidentifiedStatus: recipients };
  }
}
