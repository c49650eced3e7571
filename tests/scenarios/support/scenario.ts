import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Testbed } from '../../../testbed/testbed.ts';

// Only there to end a scenario that hangs. Most take about a second.
const timeout = 300_000;

/** Two runs cover both versions of libsignal, and a host that gives facts and one that gives none. */
const runs = [
  { version: '0.100', facts: true },
  { version: '0.103', facts: false },
] as const;

export interface ScenarioOptions {
  /** Makes only the run with the host's facts, or only the one without. */
  facts?: boolean;
  skip?: string | false;
}

/**
 * For a family of variants that differ in ways unrelated to the host's facts. Each scenario made with
 * the result gets one run, the two by turns, which halves the family's time.
 */
export function byTurns(make = scenario): typeof scenario {
  let facts = false;
  return (name, body, options) => {
    facts = !facts;
    make(name, body, { facts, ...options });
  };
}

/**
 * Runs `body` for each of the runs, on a server of its own. It also fails if a client's background
 * work did, unless `body` has taken that error from the desktop's list.
 */
export function scenario(
  name: string,
  body: (bed: Testbed) => Promise<void>,
  { facts: only, skip = false }: ScenarioOptions = {},
): void {
  for (const { version, facts } of runs.filter(({ facts }) => facts === (only ?? facts))) {
    const title = `${name} (libsignal ${version}, ${facts ? 'with' : 'no'} facts)`;
    void test(title, { timeout, skip }, async (context) => {
      const bed = await Testbed.start(version, { facts });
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
