import assert from 'node:assert/strict';
import { test } from 'node:test';
import { versions } from '../../../testbed/libsignal.ts';
import { Testbed } from '../../../testbed/testbed.ts';

// Only there to end a scenario that hangs. Most take well under a second.
const timeout = 300_000;

/**
 * Runs `body` once for each version of libsignal, on a server of its own. It also fails if a
 * client's background work did, unless `body` has taken that error from the desktop's list.
 */
export function scenario(name: string, body: (bed: Testbed) => Promise<void>): void {
  for (const version of versions) {
    void test(`${name} (libsignal ${version})`, { timeout }, async (context) => {
      const bed = await Testbed.start(version);
      context.after(() => bed.close());
      await body(bed);
      await bed.settle();
      assert.deepEqual(
        bed.desktops.flatMap(({ errors }) => errors),
        [],
      );
    });
  }
}
