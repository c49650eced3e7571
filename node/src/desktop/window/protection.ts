// All that the window knows of the layer. The layer decides each value here, in src/signal/view.hpp
// and src/signal/signs.hpp, and the window only puts it into words. It is all plain data, so the
// two may be in different processes.

/** One of Signal's conversations. */
export interface Conversation {
  /** The other person's service id, or the group's id. */
  address: string;
  isGroup: boolean;
}

/**
 * - `none`: nothing that we send there is wrapped.
 * - `wrapped`: wrapped for devices with pqwrap, while phones get an ordinary copy.
 * - `inside`: no ordinary copy is made, but some reader's safety number has not been compared.
 * - `verified`: no ordinary copy is made, and every reader's safety number has been compared.
 * - `attention`: something waits for the user.
 */
export type State = 'none' | 'wrapped' | 'inside' | 'verified' | 'attention';

/**
 * - `verified`: its safety number has been compared, or that of the device which vouches for it.
 * - `pinned`: in use, and not compared.
 * - `new`: in use, and the layer took it without asking, beside or in place of another.
 * - `waiting`: a further device, unused until the user accepts it.
 * - `changed`: it would replace a pinned key. Nothing is sent until it is accepted or removed.
 * - `silent`: it has stopped answering with pqwrap.
 * - `retired`: its owner has revoked it.
 * - `dropped`: it was trusted on the word of a device that is now retired.
 * - `disputed`: its owner's devices contradict each other. Nothing is sent until one is verified.
 */
export type DeviceStatus =
  | 'verified'
  | 'pinned'
  | 'new'
  | 'waiting'
  | 'changed'
  | 'silent'
  | 'retired'
  | 'dropped'
  | 'disputed';

/** One pqwrap key at one of an account's devices. */
export interface DeviceView {
  fingerprint: string;
  /** The name on its card, which its owner chose. */
  name: string;
  status: DeviceStatus;
  /** Whether it is among the reasons for the state `attention`. */
  needsUser: boolean;
  /** It is a Desktop of our own, for which this one vouches. */
  linked: boolean;
  /** The name of the device on whose word it is trusted. */
  vouchedBy: string | null;
  /** If it has not healed for long: since when, in milliseconds since 1970. */
  unhealedSince: number | null;
}

/** An account, with those of its devices that have shown a pqwrap key. */
export interface PersonView {
  address: string;
  name: string;
  /** Whether any of its devices can open what we wrap. */
  reads: boolean;
  devices: DeviceView[];
}

/** Someone whose `require` binds the conversation, or would if the user did not ignore it. */
export interface DemandView {
  /** What `ignore` takes. */
  demander: string;
  name: string;
  /** It is another device of our own. */
  own: boolean;
  ignored: boolean;
}

export interface ConversationView {
  state: State;
  /** Whether `require` is in force, be it ours or another's. */
  required: boolean;
  /** Whether our own policy is `require`. */
  weRequire: boolean;
  /** `require` is in force, and no other person could read a message. */
  nobodyReads: boolean;
  demands: DemandView[];
  /** The other person, or the group's other members. */
  people: PersonView[];
  /** Our own other devices. Null until Signal has said which account is ours. */
  own: PersonView | null;
  /** What a phone shows in place of a message under `require`. */
  notice: string;
  /** The text that, sent as a message, is an invitation. */
  invitation: string;
}

/** How Signal tells one message of a conversation from another. */
export interface MessageId {
  /** The author's service id, or null if we wrote it. */
  author: string | null;
  /** Its timestamp and, if it has been edited, that of the edit shown. */
  timestamps: number[];
}

/**
 * - `inside`: wrapped, and no ordinary copy was made.
 * - `unread`: as `inside`, but it reached someone's device that has no pqwrap.
 * - `wrapped`: wrapped, with an ordinary copy for phones.
 * - `wrapped-unread`: as `wrapped`, but it reached a device that had just lost pqwrap.
 * - `unconfirmed`: wrapped, in a way that does not prove who sent it.
 * - `unprotected`: with Signal's protection alone.
 * - `invitation`: an invitation, which holds nothing secret.
 * - `withheld`: only a notice travelled in its place.
 * - `unreadable`: it did not open here, or only its notice came.
 * - `disputed`: a protected and an unprotected message have the same author and timestamp.
 * - `unknown`: the layer has no record of it.
 */
export type Passage =
  | 'inside'
  | 'unread'
  | 'wrapped'
  | 'wrapped-unread'
  | 'unconfirmed'
  | 'unprotected'
  | 'invitation'
  | 'withheld'
  | 'unreadable'
  | 'disputed'
  | 'unknown';

/** Why the layer would not send a message. */
export type Refusal =
  | 'no-reader'
  | 'key-changed'
  | 'conflict'
  | 'card-expired'
  | 'attachment'
  | 'too-large'
  | 'other-refusal';

export type Sign = Passage | Refusal;

/** The two halves of a safety number, in the same order on both devices. */
export type SafetyLines = { name: string; digits: string }[];

/** One key, and the account at which it stands. */
export interface DeviceId {
  address: string;
  fingerprint: string;
}

/** The contacts and policies of one of our Desktops, encrypted for another. */
export interface Handover {
  /** In base64. */
  file: string;
  /** Both Desktops must show the same. */
  number: string;
}

/** What the user can change from the panel. */
export type Change =
  | { action: 'require'; conversation: Conversation; on: boolean }
  | { action: 'ignore'; conversation: Conversation; demander: string; on: boolean }
  | { action: 'accept' | 'verify' | 'remove' | 'link' | 'retire'; device: DeviceId }
  | { action: 'import'; handover: Handover };

/** The layer, as the window sees it. A call that fails rejects with words for the user. */
export interface Protection {
  view(conversation: Conversation): Promise<ConversationView>;
  /** A sign for each message, in order. */
  signs(conversation: Conversation, messages: MessageId[]): Promise<Sign[]>;
  safetyNumber(device: DeviceId): Promise<SafetyLines>;
  /** For our other Desktop with that key. */
  exportContacts(fingerprint: string): Promise<Handover>;
  /** Reads a file, given in base64, that is said to come from there. It changes nothing. */
  previewContacts(fingerprint: string, file: string): Promise<Handover>;
  /** To verify a key that waits is to accept it too, and to link one is to verify it. */
  change(change: Change): Promise<void>;
  /** Calls `listener` whenever an answer may have changed, whichever process changed it. */
  watch(listener: () => void): void;
}
