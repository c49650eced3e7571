import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { PLANS } from './plans.ts';
import { record, replay, type Transcript } from './transcript.ts';

const folder = new URL('../../docs/transcripts/', import.meta.url);

test('the published transcripts are those that are planned', () => {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  assert.deepEqual(files.sort(), PLANS.map(({ name }) => `${name}.json`).sort());
});

for (const plan of PLANS) {
  test(`the reference reproduces ${plan.name}.json`, () => {
    const text = readFileSync(new URL(`${plan.name}.json`, folder), 'utf8');
    const published = JSON.parse(text) as Transcript;
    assert.deepEqual(replay(published), published);
    assert.deepEqual(record(plan), published);
  });
}
