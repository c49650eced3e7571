// Watches both sides of a layer, so that nothing that is shown or checked rests on its own word.
import { AsyncLocalStorage } from 'node:async_hooks';
import { addressOf } from './libsignal.ts';
import type { Address, Bytes, Libsignal, Signal } from './libsignal.ts';

/** One call that reached libsignal. Both forms of the Content are padded. */
export interface Crossing {
  direction: 'out' | 'in';
  /** The other device. Absent for a message that goes out by sender key. */
  peer: Address | undefined;
  senderKey: boolean;
  /** What libsignal encrypted or decrypted: all that breaking Signal's own encryption reveals. */
  beneath: Bytes;
  /** What the client sent or was given. Absent if the layer refused what came in. */
  above: Bytes | undefined;
  /** Time in the layer, without libsignal's own. */
  layerMs: number;
}

/** Plays someone who has broken Signal's own encryption, and changes Content on its way to us. */
export type Tamper = (padded: Bytes, from: Address) => Bytes;

interface Shape {
  senderKey: boolean;
  /** The position of the plaintext among the arguments. Decryption returns it instead. */
  plaintext?: number;
  peer?: number;
}

const shapes = {
  signalEncrypt: { senderKey: false, plaintext: 0, peer: 1 },
  signalDecrypt: { senderKey: false, peer: 1 },
  signalDecryptPreKey: { senderKey: false, peer: 1 },
  groupEncrypt: { senderKey: true, plaintext: 3 },
  groupDecrypt: { senderKey: true, peer: 0 },
} satisfies Record<string, Shape>;

type Call = (...args: unknown[]) => Promise<unknown>;
type Around = (shape: Shape, args: unknown[], proceed: () => Promise<unknown>) => Promise<unknown>;

function intercept(libsignal: Libsignal, around: Around): Libsignal {
  const wrapped = Object.entries(shapes).map(([name, shape]): [string, Call] => [
    name,
    // A proxy keeps the function's name and arity, by which a layer may recognise it.
    new Proxy(libsignal[name as keyof typeof shapes] as Call, {
      apply: (call, _, args: unknown[]) => around(shape, args, () => call(...args)),
    }),
  ]);
  return { ...libsignal, ...Object.fromEntries(wrapped) };
}

function peerOf({ peer }: Shape, args: unknown[]): Address | undefined {
  return peer === undefined ? undefined : addressOf(args[peer] as Signal.ProtocolAddress);
}

function plaintextOf({ plaintext }: Shape, args: unknown[], result: unknown): Bytes {
  return Uint8Array.from((plaintext === undefined ? result : args[plaintext]) as Bytes);
}

/** What one call to the layer has done beneath it. */
interface Descent {
  reached: Omit<Crossing, 'above' | 'layerMs'>[];
  libsignalMs: number;
}

/** Pairs each call to the layer with those that it makes, though calls may overlap. */
export class Tap {
  readonly #report: (crossing: Crossing) => void;
  readonly #tamper: Tamper | undefined;
  readonly #descents = new AsyncLocalStorage<Descent>();

  constructor(report: (crossing: Crossing) => void, tamper?: Tamper) {
    this.#report = report;
    this.#tamper = tamper;
  }

  /** Wraps the real libsignal, for the layer to use. */
  beneath(libsignal: Libsignal): Libsignal {
    return intercept(libsignal, async (shape, args, proceed) => {
      const descent = this.#descents.getStore();
      if (!descent) throw new Error('the layer has called libsignal unasked');
      const start = performance.now();
      const result = await proceed();
      const direction = shape.plaintext === undefined ? 'in' : 'out';
      const peer = peerOf(shape, args);
      const beneath = plaintextOf(shape, args, result);
      descent.reached.push({ direction, peer, senderKey: shape.senderKey, beneath });
      descent.libsignalMs += performance.now() - start;
      return direction === 'in' && peer && this.#tamper ? this.#tamper(beneath, peer) : result;
    });
  }

  /** Wraps the layer, for the client to use. */
  above(layered: Libsignal): Libsignal {
    return intercept(layered, async (shape, args, proceed) => {
      const descent: Descent = { reached: [], libsignalMs: 0 };
      const start = performance.now();
      let result: unknown;
      try {
        result = await this.#descents.run(descent, proceed);
        return result;
      } finally {
        const layerMs = performance.now() - start - descent.libsignalMs;
        const above = result === undefined ? undefined : plaintextOf(shape, args, result);
        for (const call of descent.reached) this.#report({ ...call, above, layerMs });
      }
    });
  }
}
