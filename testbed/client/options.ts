import type { Failure } from '../failure.ts';
import type { LayerSpec } from '../layer.ts';
import type { Version } from '../libsignal.ts';
import type { Crossing, Tamper } from '../tap.ts';
import type { Endpoint } from './connection.ts';
import type { Message, Undecryptable } from './receiver.ts';

/** Plain data, so that it can be sent to another process. */
export interface ClientOptions {
  endpoint: Endpoint;
  version: Version;
  name: string;
  /** Where linking left the device's keys. */
  folder: string;
  /** For the layer. */
  home: string;
  layer: LayerSpec | undefined;
  /** Whether to answer each message with a delivery receipt, as Desktop does. */
  receipts: boolean;
  /** Whether to send our own devices a transcript of each message, as Desktop does. */
  transcripts: boolean;
  tap: boolean;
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
