// The reference implementation, as a side of a scenario.
import type { Identity } from './card.ts';
import { DAY, type ReferenceDevice, type State } from './device.ts';
import { Rejected, utf8, type Bytes } from './notation.ts';
import { flipped, type Outcome, type Side } from './scenarios.ts';

export class ReferenceSide implements Side {
  readonly device: ReferenceDevice;
  readonly peer: Identity;
  #saved: State;

  constructor(device: ReferenceDevice, peerCard: Bytes) {
    this.device = device;
    this.peer = device.addCard(peerCard);
    this.#saved = device.state;
  }

  send(text: string, context = ''): Bytes {
    return this.device.wrap(this.peer, utf8(text), utf8(context));
  }

  receive(message: Bytes, options: { context?: string; flip?: number } = {}): Outcome {
    try {
      const opened = this.device.open(flipped(message, options.flip), utf8(options.context ?? ''));
      return { text: Buffer.from(opened.content).toString(), confirmed: opened.confirmed };
    } catch (error) {
      if (error instanceof Rejected) return { error: error.code };
      throw error;
    }
  }

  save(): void {
    this.#saved = this.device.state;
  }

  restore(): void {
    this.device.state = this.#saved;
  }

  wait(days: number): void {
    this.device.now += days * DAY;
  }

  setRekeyInterval(frames: number): void {
    this.device.rekeyInterval = frames;
  }
}
