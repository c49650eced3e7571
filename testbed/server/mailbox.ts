type Envelope = Buffer<ArrayBuffer>;

export interface Socket {
  /** Resolves when the client acknowledges, and rejects if the connection ends first. */
  sendMessage(message: Envelope | 'empty'): Promise<void>;
  close(code: number): void;
}

/**
 * One device's queue. As on the real server, an envelope stays until it is acknowledged, however
 * often the connection drops. The mock's own queue gives up after the second attempt.
 */
export class Mailbox {
  /** Each envelope that is not yet acknowledged, with the latest attempt to deliver it. */
  readonly #waiting = new Map<Envelope, Promise<void>>();
  #socket: Socket | undefined;

  post(envelope: Envelope): void {
    this.#waiting.set(envelope, this.#deliver(envelope));
  }

  attach(socket: Socket): void {
    this.#socket = socket;
    for (const envelope of this.#waiting.keys()) this.post(envelope);
    socket.sendMessage('empty').catch(() => undefined);
  }

  detach(socket: Socket): void {
    if (this.#socket === socket) this.#socket = undefined;
  }

  /** Resolves once all that is on its way has been acknowledged, or its connection has ended. */
  async drained(): Promise<void> {
    await Promise.all(this.#waiting.values());
  }

  async #deliver(envelope: Envelope): Promise<void> {
    await this.#socket?.sendMessage(envelope).then(
      () => this.#waiting.delete(envelope),
      () => undefined,
    );
  }
}
