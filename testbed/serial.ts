/** Runs asynchronous tasks one at a time, in the order given. */
export class Serial {
  #tail: Promise<unknown> = Promise.resolve();

  run<T>(task: () => T | Promise<T>): Promise<T> {
    const result = this.#tail.then(task);
    this.#tail = result.catch(() => undefined);
    return result;
  }

  /** Resolves once the tasks given so far have ended, whether or not they failed. */
  async idle(): Promise<void> {
    await this.#tail;
  }
}
