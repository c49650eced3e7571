import type { Failure } from '../failure.ts';
import type { LayerSpec } from '../layer.ts';
import type { Version } from '../libsignal.ts';
import type { Crossing, Tamper } from '../tap.ts';
import type { Endpoint } from './connection.ts';
import type { Shared } from './directory.ts';
import type { Message, Undecryptable } from './receiver.ts';

/** What a client does as Desktop does, and a scenario or a benchmark may turn off. */
export interface Habits {
  /** Answers messages with delivery receipts. */
  receipts: boolean;
  /** Sends our own devices a transcript of each message. */
  transcripts: boolean;
  /** Tells the layer of its own addresses, its conversations and its groups. */
  facts: boolean;
  /** Syncs each commit to the disk. */
  sync: boolean;
  /** Keeps a message pending after an error that is not final. */
  retries: boolean;
  /** Reports each call that reaches libsignal. Desktop has nothing of the kind. */
  tap: boolean;
}

/** Plain data, so that it can be sent to another process. */
export interface ClientOptions extends Habits {
  endpoint: Endpoint;
  version: Version;
  name: string;
  /** Where linking left the device's keys. */
  folder: string;
  /** For the layer. */
  home: string;
  layer: LayerSpec | undefined;
  shared: Shared;
}

export type ClientEvent =
  | { type: 'message'; message: Message }
  | { type: 'undecryptable'; what: Undecryptable }
  | { type: 'crossing'; crossing: Crossing }
  | { type: 'layer'; event: unknown }
  /** Something failed that no caller was waiting for, such as a receipt. */
  | { type: 'error'; failure: Failure };

export interface Hooks {
  report: (event: ClientEvent) => void;
  /** Works through the tap. */
  tamper?: Tamper | undefined;
  /** Runs when a batch has been decrypted and not yet committed. */
  beforeCommit?: (() => Promise<void>) | undefined;
}
