// The C++ implementation, as a side of a scenario. Its peer is the contact "peer".
import { cpSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

import { dearmor, Device, PqwrapError, type Kem } from 'pqwrap';

import { utf8, type Bytes } from './notation.ts';
import { flipped, type Outcome, type Side } from './scenarios.ts';

export function binaryCard(device: Device): Bytes {
  const [card] = dearmor(device.card());
  if (card instanceof Uint8Array) return card;
  throw card ?? new Error('the card has no armor');
}

export class NativeSide implements Side {
  readonly #folder = mkdtempSync(join(tmpdir(), 'pqwrap-reference-'));
  readonly #home = join(this.#folder, 'home');
  readonly #saved = join(this.#folder, 'saved');
  device: Device;

  constructor(kem: Kem, peerCard: Bytes) {
    this.device = Device.create({ name: 'Zoë in C++', kem, home: this.#home });
    this.device.addContact('peer', peerCard);
  }

  send(text: string, context = ''): Bytes {
    return this.device.wrap('peer', utf8(text), { context });
  }

  receive(message: Bytes, options: { context?: string; flip?: number } = {}): Outcome {
    try {
      const { context, flip } = options;
      const { plaintext, trust } = this.device.open(flipped(message, flip), { context });
      return { text: Buffer.from(plaintext).toString(), confirmed: trust === 'pinned' };
    } catch (error) {
      if (error instanceof PqwrapError) return { error: error.code };
      throw error;
    }
  }

  save(): void {
    this.#copy(this.#home, this.#saved);
  }

  restore(): void {
    this.#copy(this.#saved, this.#home);
  }

  setRekeyInterval(frames: number): void {
    this.device.setRekeyInterval(frames);
  }

  close(): void {
    this.device.close();
    rmSync(this.#folder, { recursive: true });
  }

  #copy(from: string, to: string): void {
    this.device.close();
    rmSync(to, { recursive: true, force: true });
    mkdirSync(to, { mode: 0o700 });
    cpSync(from, to, { recursive: true });
    this.device = Device.load({ home: this.#home });
  }
}
