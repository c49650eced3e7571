// What a client does with Content once it is decrypted.
import { dataMessageOf } from '../content.ts';
import type { Proto } from '../content.ts';
import { groupIdOf } from '../libsignal.ts';
import type { Bytes } from '../libsignal.ts';
import { toBase64 } from './connection.ts';
import type { Context } from './context.ts';
import { isPhoneIdentity } from './directory.ts';
import type { Message } from './receiver.ts';

/** Brings the directory and the chats up to date with each message. Call it in a transaction. */
export class Reader {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Resolves to the conversation, if the message is new text or an edit from someone in it. */
  async read(message: Message): Promise<string | undefined> {
    const { directory, chats, self } = this.#context;
    const { from, to, timestamp, content } = message;
    const { syncMessage, receiptMessage } = content.content ?? {};
    if (!directory.person(from.aci)) directory.update(from.aci);
    if (content.pniSignatureMessage) await this.#join(from.aci, content.pniSignatureMessage);
    if (receiptMessage && directory.person(from.aci)?.owedSignature) {
      directory.update(from.aci, { owedSignature: false });
    }

    const data = dataMessageOf(content);
    const isOwn = from.aci === self.name();
    if (!data || (syncMessage && !isOwn) || directory.person(from.aci)?.blocked) return undefined;
    if (isPhoneIdentity(to) && !isOwn) directory.update(from.aci, { owedSignature: true });
    const conversation = data.groupV2?.masterKey
      ? this.#groupOf(data.groupV2.masterKey, from.aci)
      : directory.conversationOf(this.#writtenTo(syncMessage?.content?.sent) ?? from.aci);
    chats.take(content, { author: from.aci, timestamp }, conversation);
    return syncMessage ? undefined : conversation;
  }

  /** A valid signature moves a conversation that was begun with a number to that account. */
  async #join(account: string, { pni, signature }: Proto.PniSignatureMessage): Promise<void> {
    const { signal, store, directory } = this.#context;
    if (pni?.length !== 16 || !signature) return;
    const phoneIdentity = signal.Pni.fromUuidBytes(pni).getServiceIdString();
    const keyOf = (serviceId: string) =>
      store.getIdentity(signal.ProtocolAddress.new(serviceId, 1));
    const [numberKey, accountKey] = [await keyOf(phoneIdentity), await keyOf(account)];
    if (accountKey && numberKey?.verifyAlternateIdentity(accountKey, signature)) {
      directory.update(account, { phoneIdentity });
    }
  }

  /** Undefined unless the group is known, and both we and the sender are in it. */
  #groupOf(masterKey: Bytes, sender: string): string | undefined {
    const { zkGroup, directory, self } = this.#context;
    if (masterKey.length !== zkGroup.GroupMasterKey.SIZE) return undefined;
    const id = toBase64(groupIdOf(zkGroup, masterKey));
    const members = directory.group(id)?.members.map(({ serviceId }) => serviceId) ?? [];
    return members.includes(sender) && members.includes(self.name()) ? id : undefined;
  }

  /** Writing to someone on one device accepts them on all. */
  #writtenTo(transcript: Proto.SyncMessage.Sent | undefined): string | undefined {
    const { signal, directory } = this.#context;
    const binary = transcript?.destinationServiceIdBinary;
    if (!binary?.length) return undefined;
    const serviceId = signal.ServiceId.parseFromServiceIdBinary(binary).getServiceIdString();
    directory.update(serviceId, { accepted: true });
    return serviceId;
  }
}
