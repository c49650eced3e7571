// The plain values of linking and retiring devices.
import type { Identity } from './types.ts';

/** What the user must see before two devices are linked. */
export interface LinkPreview {
  /** The other one. */
  device: Identity;
  /** Groups of five digits. Both devices must show the same. */
  number: string;
  /** For the new device. Empty on that device itself. */
  bundle: Uint8Array<ArrayBuffer>;
}

/** A contact's device that has not acknowledged what we last linked or retired. */
export interface Unheard {
  contact: string;
  device: Identity;
  /** A message to it has said so. */
  sent: boolean;
}

/** What this device tells its contacts about its owner's others. */
export interface OwnDevices {
  linked: Identity[];
  /** Linked devices that another of ours has retired. This one says nothing about them any more. */
  doubted: Identity[];
  /** Fingerprints, which may include this device's own. */
  retired: string[];
  unheard: Unheard[];
}

/** What a contact's devices have said about one of its keys. Devices are named by fingerprint. */
export interface Vouching {
  contact: string;
  fingerprint: string;
  vouchedBy: string[];
  retiredBy: string[];
  /** The contact's devices conflict. Nothing is sent until one is verified. */
  disputed: boolean;
}

/** A change in a contact's devices that one of them has brought about. */
export interface News {
  contact: string;
  /**
   * A device is `dropped` if it was trusted on the word of one that is now retired. It is
   * `reported` if another contact's device has retired it, and is then still encrypted for.
   */
  change: 'vouched' | 'retired' | 'dropped' | 'disputed' | 'reported';
  device: Identity;
  by: Identity;
}
