// Desktop works in the background, so the driver waits for what it expects to see.
import { setTimeout as sleep } from 'node:timers/promises';

/** How long a wait may last: more than anything takes on a loaded machine. */
export const patience = { ms: 90_000 };
const POLL_MS = 150;

/** Something that should have happened did not. */
export class Stall extends Error {
  override name = 'Stall';
}

/** The first truthy value that `look` gives. `what` completes "waited in vain until". */
export async function until<T>(
  what: string,
  look: () => T | Promise<T>,
): Promise<Exclude<T, false | null | undefined>> {
  const deadline = performance.now() + patience.ms;
  while (performance.now() < deadline) {
    const seen = await within(what, Promise.resolve(look()));
    if (seen) return seen as Exclude<T, false | null | undefined>;
    await sleep(POLL_MS);
  }
  throw new Stall(`waited in vain until ${what}`);
}

/** The result of `work`, unless that takes too long. */
export async function within<T>(what: string, work: Promise<T>): Promise<T> {
  const { promise, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Stall(`waited in vain until ${what}`)), patience.ms);
  try {
    return await Promise.race([work, promise]);
  } finally {
    clearTimeout(timer);
  }
}
