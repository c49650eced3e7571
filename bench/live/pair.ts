import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { contains } from '../../testbed/beneath.ts';
import type { ClientEvent } from '../../testbed/client/options.ts';
import { dataMessageOf, deliveryReceipt, text, unpad } from '../../testbed/content.ts';
import type { DataMessage } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import type { Crossing } from '../../testbed/tap.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { messageSize } from '../run.ts';
import type { LayerName } from '../run.ts';
import { sum } from '../stats.ts';
import { seedSize } from '../study.ts';
import type { Split } from '../study.ts';
import { phoneId } from './layer.ts';
import type { LayerEvent, LayerOptions } from './layer.ts';

/** What the layer cost for each copy between the two clients, as the testbed's tap saw it. */
export interface Costs {
  send: number[];
  receive: number[];
  addedBytes: number[];
  /** What the layer says of each file that it seals. */
  splits: Split[];
}

export interface Arrival {
  /** By performance.now(). */
  at: number;
  message: DataMessage;
}

const noCosts = (): Costs => ({ send: [], receive: [], addedBytes: [], splits: [] });

/**
 * Two clients with the same layer, each in its own process. A text that arrives changed, or that
 * should be wrapped and is not, ends the run.
 */
export class Pair {
  readonly layer: LayerName;
  alice!: Desktop;
  bob!: Desktop;
  readonly #pids: number[] = [];
  readonly #awaited = new Map<string, (arrival: Arrival) => void>();
  #costs = noCosts();

  static async start(bed: Testbed, layer: LayerName): Promise<Pair> {
    const pair = new Pair(layer);
    const [first, second] = [randomBytes(seedSize), randomBytes(seedSize)];
    [pair.alice, pair.bob] = await Promise.all([
      pair.#addUser(bed, 'Alice', [first, second]),
      pair.#addUser(bed, 'Bob', [second, first]),
    ]);
    // Enough to swap cards, confirm a session, and leave Signal's own first messages behind.
    for (let turn = 0; turn < 6; turn++) {
      const [from, to] = pair.ends(turn);
      await from.send(to, deliveryReceipt(turn), { direct: true });
      await bed.settle();
    }
    pair.takeCosts();
    return pair;
  }

  private constructor(layer: LayerName) {
    this.layer = layer;
  }

  /** Who sends and who receives, if they take turns. */
  ends(turn: number): [from: Desktop, to: Desktop] {
    return turn % 2 === 0 ? [this.alice, this.bob] : [this.bob, this.alice];
  }

  /** Sends a random text, and resolves once that very text has arrived. */
  async send(turn: number, more: DataMessage = {}): Promise<Arrival> {
    const [from, to] = this.ends(turn);
    const body = randomBytes(messageSize / 2).toString('hex');
    const arrived = new Promise<Arrival>((resolve) => this.#awaited.set(body, resolve));
    await from.send(to, text(body, more), { direct: true });
    return arrived;
  }

  /** Those since the last call. */
  takeCosts(): Costs {
    const costs = this.#costs;
    this.#costs = noCosts();
    return costs;
  }

  /** Of both clients together. */
  residentMiB(): number {
    const status = (pid: number) => readFileSync(`/proc/${pid}/status`, 'utf8');
    return sum(this.#pids.map((pid) => Number(/VmRSS:\s*(\d+)/.exec(status(pid))?.[1]))) / 1024;
  }

  async #addUser(bed: Testbed, user: string, seeds: LayerOptions['seeds']): Promise<Desktop> {
    const options: LayerOptions = { name: this.layer, seeds };
    const desktop = await bed.addUser(user, {
      layer: { module: import.meta.resolve('./layer.ts'), options },
      ownProcess: true,
      receipts: false,
      transcripts: false,
      sync: false,
      onEvent: (event) => this.#take(event),
    });
    desktop.account.phone.off = true;
    return desktop;
  }

  #take(event: ClientEvent): void {
    if (event.type === 'message') this.#arrive(dataMessageOf(event.message.content));
    else if (event.type === 'crossing') this.#cross(event.crossing);
    else if (event.type === 'layer') this.#hear(event.event as LayerEvent);
    else {
      const { failure } = event.type === 'error' ? event : event.what;
      throw new Error(`a client with the ${this.layer} layer failed: ${failure.message}`);
    }
  }

  #arrive(message: DataMessage | undefined): void {
    if (!message) return;
    const body = message.body ?? '';
    const resolve = this.#awaited.get(body);
    if (!resolve) throw new Error(`the ${this.layer} layer delivered a text that was not sent`);
    this.#awaited.delete(body);
    resolve({ at: performance.now(), message });
  }

  #cross({ direction, peer, above, beneath, layerMs }: Crossing): void {
    if (peer?.deviceId === phoneId || !above) return;
    this.#costs[direction === 'in' ? 'receive' : 'send'].push(layerMs);
    if (direction === 'in') return;
    this.#costs.addedBytes.push(beneath.length - above.length);
    if (this.layer !== 'stock' && above.length > messageSize && contains(beneath, unpad(above))) {
      throw new Error(`the ${this.layer} layer let a text through unwrapped`);
    }
  }

  #hear(event: LayerEvent): void {
    if ('pid' in event) this.#pids.push(event.pid);
    else this.#costs.splits.push(event);
  }
}
