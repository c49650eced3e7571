// The addon's Signal functions: node/addon/signal.cpp.
import type { PqwrapError } from '../error.ts';
import { addon, type Handle } from '../native.ts';
import type { Trust } from '../types.ts';
import type { Facts } from './host.ts';
import type { ContentKind, Outcome, Texts } from './types.ts';

export type Bytes = Uint8Array<ArrayBuffer>;

/** The addon makes each Report with this, for the reason in node/addon/makers.hpp. */
const makeReport = (
  outcome: Outcome,
  kind: ContentKind,
  /** Undefined if the input goes on as it is. */
  content: Bytes | undefined,
  trust: Trust | undefined,
  card: boolean,
  problem: PqwrapError | undefined,
  hold: bigint | undefined,
  /** If set, the copy must wait for signalSave. */
  unsaved: number | undefined,
) => ({ outcome, kind, content, trust, card, problem, hold, unsaved });

export type Report = ReturnType<typeof makeReport>;

export type Address = readonly [account: string, device: number];

/** What each call on one copy starts with. */
type Start = [device: Handle<'device'>, content: Bytes, host: Facts | undefined];
type Pairwise = [...Start, ...local: Address, ...remote: Address];

interface SignalAddon {
  signalStart(report: typeof makeReport): { texts: Texts; heldKeys: number };
  signalSend(...values: [...Pairwise, seal: boolean, registration: number]): Report;
  signalReceive(...values: [...Pairwise, seal: boolean, hold: boolean]): Report;
  signalSave(device: Handle<'device'>, firstUnsaved: number): Promise<void>;
  signalRelease(device: Handle<'device'>, holds: bigint[]): void;
  signalRetract(...values: [...Pairwise, outcome: Outcome]): void;
  signalSendBySenderKey(...values: Start): Report;
  signalReceiveBySenderKey(...values: [...Start, ...sender: Address]): Report;
  signalNoteRecipients(device: Handle<'device'>, groupId: Bytes, accounts: string[]): number | null;
}

export const native = addon as unknown as SignalAddon;
export const { texts, heldKeys } = native.signalStart(makeReport);
