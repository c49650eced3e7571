// The plain values that a Device takes and returns. What is absent from a result is null.

export type Kem = 'ml-kem-768' | 'ml-kem-1024' | 'x-wing';

/**
 * - `anonymous`: sealed, so anyone may have made it.
 * - `unknown`: from an identity that is no contact's.
 * - `unconfirmed`: names a contact's identity, in a first message, which anyone can forge.
 * - `pinned`: proved to come from a contact's key.
 * - `verified`: pinned, and the safety number was compared.
 * - `changed`: from a key beside or in place of a contact's, which the user has not accepted.
 */
export type Trust = 'anonymous' | 'unknown' | 'unconfirmed' | 'pinned' | 'verified' | 'changed';

/** What the Signal layer does about devices without pqwrap. */
export type Policy = 'auto' | 'require';

/** A string stands for its UTF-8. */
export type TextOrBytes = string | Uint8Array;

/** One contact's name, or several. */
export type Recipients = string | readonly string[];

export interface CreateOptions {
  name?: string | undefined;
  kem?: Kem | undefined;
  /** Without one, the device lives in memory. */
  home?: string | undefined;
  passphrase?: TextOrBytes | undefined;
}

export interface LoadOptions {
  home: string;
  passphrase?: TextOrBytes | undefined;
}

export interface RestoreOptions {
  backupPassphrase: TextOrBytes;
  /** Without one, the device lives in memory. */
  home?: string | undefined;
  /** For the restored home. */
  passphrase?: TextOrBytes | undefined;
  /** Allows it to take an existing home's place. */
  replace?: boolean | undefined;
}

export interface CardOptions {
  /** How long the card can start sessions, at least. The default is 30. */
  days?: number | undefined;
}

export interface PinOptions {
  /** The key is a further device, though it bears the name of one that is pinned. */
  anotherDevice?: boolean | undefined;
}

export interface SendOptions {
  /** Bound to the message but not sent: the receiver must give the same. */
  context?: TextOrBytes | undefined;
}

/** `from` and `verified` refuse any other sender with `untrusted_sender`, and spend nothing. */
export interface SenderOptions extends SendOptions {
  /** This contact, pinned or verified. */
  from?: string | undefined;
  verified?: boolean | undefined;
}

export interface OpenOptions extends SenderOptions {
  /** Keeps a wrapped message's key, so that it opens again, with `hold`, until it is released. */
  hold?: boolean | undefined;
}

export interface Outgoing extends SendOptions {
  to: string;
  plaintext: Uint8Array;
}

export interface Incoming extends OpenOptions {
  message: TextOrBytes;
}

export interface InspectOptions {
  /** The size of a long binary object of which only the first 8 MiB are given. */
  totalSize?: number | undefined;
}

/** The public face of one device. */
export interface Identity {
  /** Chosen by its owner. */
  name: string;
  /** 64 hex digits, over the key, its KEM and the name. */
  fingerprint: string;
  kem: Kem;
}

export interface ContactDevice {
  identity: Identity;
  trust: 'pinned' | 'verified' | 'changed';
  /** A session has proved that the peer holds the key. */
  confirmed: boolean;
  prekeyExpires: Date | null;
}

/**
 * A contact's device with which the session's keys have not been renewed for 30 days or 100
 * messages. Renewing them takes a message each way.
 */
export interface UnhealedDevice {
  identity: Identity;
  /** A copy of either device from this date on reads all that passes between them. */
  since: Date;
}

/** A person, or a Signal group. */
export interface Contact {
  name: string;
  devices: ContactDevice[];
  /** Ours: set for this contact, or else the default. */
  policy: Policy;
  /** The other side's `require` binds us too. */
  peerRequires: boolean;
  lastMessage: Date | null;
  /** The Signal service id or group id. */
  address: string | null;
  isGroup: boolean;
  /** Of a group, by contact name. */
  members: string[];
  /** Copies that the Signal layer has sent, one for each destination device. */
  copies: { wrapped: number; stock: number; withheld: number };
  /** Unprotected messages that the Signal layer has shown with a mark. */
  marked: number;
  /** Unprotected messages that the Signal layer has not shown at all. */
  refused: number;
}

/** An identity that waits for `accept`. */
export interface Stranger {
  identity: Identity;
  /** The contact whose device it seems to be. */
  claims: string | null;
  seen: Date;
}

/** Another device's wish for `require` in a Signal conversation. */
export interface Demand {
  /** Whose device it is: a name, or else a service id. */
  contact: string;
  /** Its fingerprint, if it has shown a key. */
  device: string | null;
  /** The user has set it aside, so it binds nothing. */
  overridden: boolean;
}

/** A device's line reads the same wherever it is shown. */
export interface SafetyLine {
  identity: Identity;
  digits: string;
}

/** Our device and one of a contact's, in the same order on both sides. */
export interface SafetyNumber {
  /** Of the contact's device: what `verify` takes. */
  fingerprint: string;
  first: SafetyLine;
  second: SafetyLine;
}

export interface Settings {
  defaultPolicy: Policy;
  /** How many messages an epoch lasts before this side starts a rekey. Zero heals fastest. */
  rekeyInterval: number;
}

/** Where a message came from. */
export interface Origin {
  /** The contact's name. A mere claim unless `trust` is `pinned` or `verified`. */
  sender: string | null;
  trust: Trust;
  /** Null for a sealed message. */
  device: Identity | null;
}

export interface Opened extends Origin {
  plaintext: Uint8Array<ArrayBuffer>;
  /** What `release` takes, if the key is held. */
  hold: bigint | null;
}

/** What the outside of an object shows. Nothing in it is authenticated. */
export interface Inspection {
  kind:
    'card' | 'sealed' | 'sealed-stream' | 'wrapped' | 'wrapped-stream' | 'backup' | 'link-bundle';
  /** In binary. */
  size: number;
  /** Of a wrapped message this is an upper bound. */
  plaintextSize: number | null;
  /** `hint` is the first four digits of a fingerprint. */
  recipients: { kem: Kem | null; hint: string | null; session: string | null }[];
  /** Of a card. */
  identity: Identity | null;
  /** Of a card. */
  expires: Date | null;
}
