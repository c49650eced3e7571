// Lets the copies of a message share one wait for the disk. src/signal/saving.hpp has the rule.
import { nextTick } from 'node:process';

import type { Handle } from '../native.ts';
import { native } from './native.ts';

export class Saver {
  readonly #handle: Handle<'device'>;
  /** The save that has not started yet, and so will cover any copy that is made now. */
  #next: Promise<void> | undefined;
  /** The last save's end, whether it fails or not. */
  #idle: Promise<void> = Promise.resolve();

  constructor(handle: Handle<'device'>) {
    this.#handle = handle;
  }

  /** Resolves once a copy whose report has `unsaved` may leave or be shown. */
  saved(unsaved: number): Promise<void> {
    if (this.#next === undefined) {
      this.#next = this.#save(unsaved);
      this.#idle = this.#next.catch(() => undefined);
    }
    return this.#next;
  }

  async #save(first: number): Promise<void> {
    await this.#idle;
    // A tick comes after all promises that are ready, and so after the message's other copies.
    await new Promise((resolve) => nextTick(resolve));
    this.#next = undefined;
    await native.signalSave(this.#handle, first);
  }
}
