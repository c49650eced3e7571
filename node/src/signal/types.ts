import type { Device } from '../device.ts';
import type { ErrorCode } from '../error.ts';
import type { Trust } from '../types.ts';

/** `session` authenticates and is forward secret. `seal` is neither, and keeps no keys per peer. */
export type Mode = 'session' | 'seal';

/**
 * What a Signal client knows and libsignal's calls do not show. Each function may be left out, and
 * may throw or give undefined for "not known". It must answer at once, and must not call pqwrap.
 * Secrecy and Integrity hold without any of them.
 */
export interface HostFacts {
  /** Our own account and phone-number identity. */
  self?(): { account: string; phoneIdentity?: string | undefined } | undefined;
  /** The conversation with an account or a phone-number identity (`PNI:…`). */
  person?(serviceId: string):
    | {
        account?: string | undefined;
        phoneIdentity?: string | undefined;
        name?: string | undefined;
        /** False for a message request, or someone who is blocked. */
        accepted?: boolean | undefined;
      }
    | undefined;
  /** A group, by its id in base64. `members` has the accounts of all its full members. */
  group?(groupId: string): { members: readonly string[]; title?: string | undefined } | undefined;
}

export interface InterposeOptions {
  device: Device;
  host?: HostFacts | undefined;
  /** `session` unless given. Both ends should use the same. */
  mode?: Mode | undefined;
  /** Called once for each copy. What it throws is ignored. */
  onEvent?: ((event: SignalEvent) => void) | undefined;
  /**
   * Keeps a decrypted message's key, so that it opens again if the host crashes before it has
   * committed, until `release` or for ten minutes of running. True unless given.
   */
  hold?: boolean | undefined;
}

/**
 * - `wrapped`: inside the layer.
 * - `stock`: with Signal's protection alone.
 * - `withheld`: a notice, or nothing, was sent in its place.
 * - `marked`: received, and shown under a mark.
 * - `refused`: the send failed, or what was received is not shown.
 * - `unreadable`: its frame did not open, and a notice says so.
 */
export type Outcome = 'wrapped' | 'stock' | 'withheld' | 'marked' | 'refused' | 'unreadable';

/**
 * - `control`: receipts, typing, calls, sender keys, most sync messages.
 * - `action`: a deletion or a new timer.
 * - `unknown`: added to Signal since this release, or malformed.
 * - `authored`: text, attachments, edits, reactions and all else that a user writes.
 */
export type ContentKind = 'control' | 'action' | 'unknown' | 'authored';

/** What became of one copy of a message. It holds no plaintext. */
export interface SignalEvent {
  direction: 'send' | 'receive';
  path: 'pairwise' | 'sender-key';
  /** The other end's service id. For a send by sender key, our own. */
  address: string;
  deviceId: number;
  outcome: Outcome;
  kind: ContentKind;
  /** Of the frame received, or of the device wrapped for. Undefined without a frame. */
  trust: Trust | undefined;
  /** Whether a card rode on it. */
  card: boolean;
  /** The size of the padded Content as the host sees it. */
  bytes: number;
  /** The size that libsignal sees, less `bytes`. */
  bytesAdded: number;
  /** Spent in the layer, without libsignal or any wait for the disk. */
  milliseconds: number;
  /** Why a send was refused, or a frame unreadable. */
  code: ErrorCode | undefined;
}

/** What the layer writes into conversations. */
export interface Texts {
  /** Outside a wrapped message, for a device that has lost the layer. */
  notice: string;
  /** Under `require`, for a device without the layer. */
  withheld: string;
  /** What `/pqwrap` becomes for a device without the layer. */
  invitation: string;
  /** In place of a message whose frame did not open. */
  unreadable: string;
  /** The mark on stock text. A mark is the first line of the body. */
  unprotected: string;
  /** The mark on text in a frame that does not prove its sender. */
  unconfirmed: string;
  /** The mark on the first text under a key that the layer pinned without asking. */
  newKey: string;
}
