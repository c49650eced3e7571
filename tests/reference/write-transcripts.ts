// node write-transcripts.ts FOLDER [COUNT]: writes the published transcripts, or COUNT random ones.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { chaos } from './chaos.ts';
import { PLANS } from './plans.ts';
import { record, type Plan } from './transcript.ts';

const [folder, count] = process.argv.slice(2);
if (folder === undefined) throw new Error('usage: node write-transcripts.ts FOLDER [COUNT]');

const randomPlan = (_: unknown, seed: number): Plan => ({
  name: `chaos-${seed}`,
  scenario: chaos(seed, seed % 4 !== 0),
});

mkdirSync(folder, { recursive: true });
for (const plan of count ? Array.from({ length: Number(count) }, randomPlan) : PLANS) {
  writeFileSync(join(folder, `${plan.name}.json`), `${JSON.stringify(record(plan), null, 2)}\n`);
}
