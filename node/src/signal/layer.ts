// Passes each copy through the native layer, and tells the host what became of it.
import { performance } from 'node:perf_hooks';

import { type Device, handleOf } from '../device.ts';
import type { Handle } from '../native.ts';
import { type Facts, factsOf } from './host.ts';
import { type Address, type Bytes, heldKeys, native, type Report } from './native.ts';
import { Saver } from './saver.ts';
import type { InterposeOptions, SignalEvent } from './types.ts';

/** Signal Desktop gives up at once on this status. It retries any other failure for a day. */
const FINAL_FAILURE = { code: 508 };

interface Copy {
  direction: SignalEvent['direction'];
  path: SignalEvent['path'];
  peer: Address;
  input: Bytes;
}

/** A copy that the layer has handled. */
interface Handled {
  report: Report;
  output: Bytes;
  /** If there is one, nothing may come of the copy before it resolves. */
  saved: Promise<void> | undefined;
  tell: () => void;
}

function eventOf(copy: Copy, report: Report, milliseconds: number): SignalEvent {
  const { outcome, kind, content: output = copy.input, trust, card, problem } = report;
  const [inner, outer] = copy.direction === 'send' ? [copy.input, output] : [output, copy.input];
  return {
    direction: copy.direction,
    path: copy.path,
    address: copy.peer[0],
    deviceId: copy.peer[1],
    outcome,
    kind,
    trust,
    card,
    bytes: inner.length,
    bytesAdded: outer.length - inner.length,
    milliseconds,
    code: problem?.code,
  };
}

export class Layer {
  readonly #saver: Saver;
  #holds: bigint[] = [];
  readonly #handle: Handle<'device'>;
  readonly #facts: Facts | undefined;
  readonly #seal: boolean;
  readonly #hold: boolean;
  readonly #onEvent: InterposeOptions['onEvent'];

  constructor(device: Device, { host, mode, hold = true, onEvent }: InterposeOptions) {
    this.#handle = handleOf(device);
    this.#saver = new Saver(this.#handle);
    this.#facts = host && factsOf(host);
    this.#seal = mode === 'seal';
    this.#hold = hold;
    this.#onEvent = onEvent;
  }

  async send<T>(
    input: Bytes,
    local: Address,
    peer: Address,
    registration: number,
    encrypt: (content: Bytes) => Promise<T>,
  ): Promise<T> {
    const sent = this.#run({ direction: 'send', path: 'pairwise', peer, input }, () =>
      native.signalSend(
        this.#handle,
        input,
        this.#facts,
        ...local,
        ...peer,
        this.#seal,
        registration,
      ),
    );
    if (sent.report.problem) return refuse(sent, sent.report.problem);
    let ciphertext: T;
    try {
      ciphertext = await encrypt(sent.output);
    } catch (error) {
      // The host acts on libsignal's error, so no failure of ours may take its place.
      ignoringErrors(() => {
        native.signalRetract(
          this.#handle,
          input,
          undefined,
          ...local,
          ...peer,
          sent.report.outcome,
        );
      });
      throw error;
    }
    if (sent.saved) await sent.saved;
    sent.tell();
    return ciphertext;
  }

  async sendBySenderKey<T>(
    input: Bytes,
    local: Address,
    encrypt: (content: Bytes) => Promise<T>,
  ): Promise<T> {
    const sent = this.#run({ direction: 'send', path: 'sender-key', peer: local, input }, () =>
      native.signalSendBySenderKey(this.#handle, input, this.#facts),
    );
    if (sent.report.problem) return refuse(sent, sent.report.problem);
    const ciphertext = await encrypt(sent.output);
    if (sent.saved) await sent.saved;
    sent.tell();
    return ciphertext;
  }

  async noteRecipients(groupId: Bytes, accounts: string[]): Promise<void> {
    const unsaved = native.signalNoteRecipients(this.#handle, groupId, accounts);
    if (unsaved !== null) await this.#saver.saved(unsaved);
  }

  receive(input: Bytes, local: Address, peer: Address): Promise<Bytes> {
    return this.#incoming({ direction: 'receive', path: 'pairwise', peer, input }, () =>
      native.signalReceive(
        this.#handle,
        input,
        this.#facts,
        ...local,
        ...peer,
        this.#seal,
        this.#hold,
      ),
    );
  }

  receiveBySenderKey(input: Bytes, peer: Address): Promise<Bytes> {
    return this.#incoming({ direction: 'receive', path: 'sender-key', peer, input }, () =>
      native.signalReceiveBySenderKey(this.#handle, input, this.#facts, ...peer),
    );
  }

  release(): void {
    if (this.#holds.length > 0) native.signalRelease(this.#handle, this.#holds);
    this.#holds = [];
  }

  async #incoming(copy: Copy, call: () => Report): Promise<Bytes> {
    const { report, output, saved, tell } = this.#run(copy, call);
    if (saved) await saved;
    const { hold } = report;
    // A device holds only so many keys, so older holds need not be remembered.
    if (hold !== undefined && this.#holds.push(hold) > 2 * heldKeys) {
      this.#holds = this.#holds.slice(-heldKeys);
    }
    tell();
    return output;
  }

  #run(copy: Copy, call: () => Report): Handled {
    const onEvent = this.#onEvent;
    const start = onEvent ? performance.now() : 0;
    const report = call();
    const event = onEvent && eventOf(copy, report, performance.now() - start);
    // By then libsignal's ratchet has moved on, so an exception would lose the message.
    const tell = (): void => {
      if (event) ignoringErrors(() => onEvent(event));
    };
    const saved = report.unsaved === undefined ? undefined : this.#saver.saved(report.unsaved);
    return { report, output: report.content ?? copy.input, saved, tell };
  }
}

/** The client keeps refused text, so the record that it was written under `require` must last. */
async function refuse({ saved, tell }: Handled, problem: Error): Promise<never> {
  await saved;
  tell();
  throw Object.assign(problem, { httpError: { ...FINAL_FAILURE } });
}

function ignoringErrors(work: () => void): void {
  try {
    work();
  } catch {
    // Each caller says why.
  }
}
