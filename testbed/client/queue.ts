import { Serial } from '../serial.ts';

/** One attempt at a send. It resolves to false if the send is to be tried again. */
export type Job = () => Promise<boolean>;

interface Lane {
  turns: Serial;
  /** A job that is to be tried again, and all that have come since. */
  waiting: Job[];
}

/**
 * Sends in order within each conversation, so a job that keeps failing holds up all that follow.
 * Desktop tries again by the clock, for a day. Here `retry` stands for that time passing.
 */
export class SendQueue {
  readonly #lanes = new Map<string, Lane>();

  /** Resolves once the job has had its first attempt, or has been found to be held up. */
  add(conversation: string, job: Job): Promise<void> {
    const lane = this.#lanes.get(conversation) ?? { turns: new Serial(), waiting: [] };
    this.#lanes.set(conversation, lane);
    return lane.turns.run(async () => {
      if (lane.waiting.length > 0 || !(await job())) lane.waiting.push(job);
    });
  }

  /** Goes on with each conversation, until a job fails again. */
  async retry(): Promise<void> {
    const resume = ({ turns, waiting }: Lane) =>
      turns.run(async () => {
        while (await waiting[0]?.()) waiting.shift();
      });
    await Promise.all([...this.#lanes.values()].map(resume));
  }

  async idle(): Promise<void> {
    await Promise.all([...this.#lanes.values()].map(({ turns }) => turns.idle()));
  }
}
