// Tells the layer what Desktop knows of accounts, people and groups. Every name of Desktop's that
// this takes is in this file. They are internals: where one is gone, the answer is "not known".
// Nothing here changes Desktop's state or waits for its database.
import type { HostFacts } from '../../signal/index.ts';

/** Desktop's model of a conversation, with a person or a group. */
interface Conversation {
  attributes: {
    /** The account if that is known, and otherwise the phone-number identity. */
    serviceId?: string;
    pni?: string;
    groupId?: string;
    /** The full members, once the group's state has been fetched. */
    membersV2?: readonly { aci: string }[];
  };
  getTitleNoDefault(): string | undefined;
  getAccepted(options: { ignoreEmptyConvo: boolean }): boolean;
  isBlocked(): boolean;
}

/** The globals of Desktop's preload. They appear only after the layer has started. */
interface Desktop {
  /** `get` takes any of a conversation's addresses, and throws until all of them are loaded. */
  ConversationController: { get(address: string): Conversation | undefined };
  reduxStore: { getState(): { user: { ourAci?: string; ourPni?: string } } };
}

const PHONE_IDENTITY = 'PNI:';

function unlessItThrows<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function self(desktop: Desktop) {
  const { ourAci, ourPni } = desktop.reduxStore.getState().user;
  const account = text(ourAci);
  return account === undefined ? undefined : { account, phoneIdentity: text(ourPni) };
}

/** Desktop counts a conversation without messages as accepted, unless it is told not to. */
function accepted(conversation: Conversation): boolean {
  return conversation.getAccepted({ ignoreEmptyConvo: true }) && !conversation.isBlocked();
}

function person(desktop: Desktop, address: string) {
  const conversation = desktop.ConversationController.get(address);
  if (!conversation) return undefined;
  const [serviceId, pni] = [
    text(conversation.attributes.serviceId),
    text(conversation.attributes.pni),
  ];
  // `get` also finds a conversation by Desktop's own id for it, which looks like an account.
  if (address !== serviceId && address !== pni) return undefined;
  const onlyNumber = serviceId?.startsWith(PHONE_IDENTITY) ?? false;
  return {
    account: onlyNumber ? undefined : serviceId,
    phoneIdentity: onlyNumber ? serviceId : pni,
    name: unlessItThrows(() => text(conversation.getTitleNoDefault())),
    accepted: unlessItThrows(() => accepted(conversation)),
  };
}

function group(desktop: Desktop, groupId: string) {
  const conversation = desktop.ConversationController.get(groupId);
  if (conversation?.attributes.groupId !== groupId) return undefined;
  const members = conversation.attributes.membersV2?.map(({ aci }) => aci) ?? [];
  // A list that is empty or unreadable would say that nobody belongs.
  if (members.length === 0 || !members.every(text)) return undefined;
  return { members, title: unlessItThrows(() => text(conversation.getTitleNoDefault())) };
}

/** The facts of the Desktop whose preload has `window` as its global object. None of them throws. */
export function desktopFacts(window: object): Required<HostFacts> {
  const desktop = window as Desktop;
  return {
    self: () => unlessItThrows(() => self(desktop)),
    person: (serviceId) => unlessItThrows(() => person(desktop, serviceId)),
    group: (groupId) => unlessItThrows(() => group(desktop, groupId)),
  };
}
