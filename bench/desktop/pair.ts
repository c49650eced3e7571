// Two instances of Desktop with the same layer, or with none.
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Timing } from '../../node/src/desktop/host/timings.ts';
import type { Desktop } from '../../testbed/signal-desktop/driver/desktop.ts';
import type { Stage } from '../../testbed/signal-desktop/driver/stage.ts';
import { converse } from '../../testbed/signal-desktop/scenarios/steps.ts';
import { messageSize } from '../run.ts';
import type { DesktopLayer } from './plans.ts';
import { awaitArrivals, sendBatch, watchArrivals } from './window.ts';

/** Desktop would encode a picture again, at a size of its own choice. */
const PLAIN_FILE = { fileName: 'image.raw', contentType: 'application/octet-stream' };

export interface Load {
  /** Alice sends on even turns, and Bob on odd ones. */
  turn?: number;
  count?: number;
  /** Messages a second. */
  rate?: number;
  file?: Uint8Array;
}

/** Milliseconds, or bytes, for each message. A stock pair has only the first two. */
export interface Measured {
  /** From when Send was due until the message is handed to the reader's page. */
  latency: number[];
  /** From the first message being due until the last has arrived. */
  elapsed: number;
  send: number[];
  receive: number[];
  addedBytes: number[];
}

export class DesktopPair {
  readonly layer: DesktopLayer;
  readonly #users: [Desktop, Desktop];
  /** Both layers append to this file. */
  readonly #timings: string;
  #nextTimestamp = 0;

  static async start(stage: Stage, layer: DesktopLayer, folder: string): Promise<DesktopPair> {
    const timings = join(folder, `${layer}.jsonl`);
    writeFileSync(timings, '');
    const options = layer !== 'stock' && { mode: layer, timings };
    const [alice, bob] = await Promise.all([
      stage.addUser('Alice', options),
      stage.addUser('Bob', options),
    ]);
    await stage.introduce(alice.account, bob.account);
    await converse(stage, alice, bob);
    for (const user of [alice, bob]) {
      stage.server.switchOff(user.account.phone.device);
      // jsdom's time to draw a timeline says nothing of Chromium's.
      await user.closeConversation();
      await user.evaluate(watchArrivals);
    }
    return new DesktopPair(layer, [alice, bob], timings);
  }

  private constructor(layer: DesktopLayer, users: [Desktop, Desktop], timings: string) {
    this.layer = layer;
    this.#users = users;
    this.#timings = timings;
  }

  /** Sends random texts. One that arrives changed, or unwrapped despite a layer, ends the run. */
  async send({ turn = 0, count = 1, rate = Infinity, file }: Load): Promise<Measured> {
    const [alice, bob] = this.#users;
    const [from, to] = turn % 2 === 0 ? [alice, bob] : [bob, alice];
    const conversationId = await from.conversationId(to.aci);
    const attachments = file ? [{ ...PLAIN_FILE, data: file, size: file.length }] : [];
    const bodies = Array.from({ length: count }, () =>
      randomBytes(messageSize / 2).toString('hex'),
    );
    const timestamp = Math.max(Date.now(), this.#nextTimestamp);
    this.#nextTimestamp = timestamp + count;
    truncateSync(this.#timings);

    const [arrivals, due] = await Promise.all([
      to.waitInWindow('every text has arrived', awaitArrivals, bodies),
      from.evaluate(sendBatch, { conversationId, bodies, attachments, rate, timestamp }),
    ]);
    const digest = file && createHash('sha256').update(file).digest('hex');
    if (arrivals.some((arrival) => arrival.digest !== digest)) {
      throw new Error('an attachment arrived changed');
    }
    return {
      latency: arrivals.map(({ at }, index) => at - (due[index] ?? NaN)),
      elapsed: Math.max(...arrivals.map(({ at }) => at)) - Math.min(...due),
      ...this.#layerCosts(count),
    };
  }

  /** Of both windows' processes together. */
  async residentMiB(): Promise<number> {
    const resident = (user: Desktop) => user.evaluate(() => process.memoryUsage.rss());
    return ((await resident(this.#users[0])) + (await resident(this.#users[1]))) / 2 ** 20;
  }

  /** Of the wrapped texts. Receipts are wrapped too, and are shorter. */
  #layerCosts(count: number): Pick<Measured, 'send' | 'receive' | 'addedBytes'> {
    const lines = readFileSync(this.#timings, 'utf8').split('\n').slice(0, -1);
    const texts = lines
      .map((line) => JSON.parse(line) as Timing)
      .filter(({ wrapped, contentBytes }) => wrapped && contentBytes > messageSize);
    const sent = texts.filter(({ op }) => op === 'send');
    const received = texts.filter(({ op }) => op === 'receive');
    if (this.layer !== 'stock' && Math.min(sent.length, received.length) < count) {
      throw new Error(`the ${this.layer} layer let a text through unwrapped`);
    }
    return {
      send: sent.map(({ layerMs }) => layerMs),
      receive: received.map(({ layerMs }) => layerMs),
      addedBytes: sent.map(({ wireBytes, contentBytes }) => wireBytes - contentBytes),
    };
  }
}
