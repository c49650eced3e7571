// The command under a clock that libfaketime has moved.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Place, refusal } from '../cli/place.ts';

/** The command with that home, under a clock that is off by `offset`, such as +365d. */
const at = (offset: string, home: string): string =>
  `DONT_FAKE_MONOTONIC=1 faketime -f ${offset} pqwrap --home homes/${home}`;
const DATE = '\\d{4}-\\d\\d-\\d\\d';

for (const offset of ['+365d', '-365d', '-80y']) {
  test(`one run with the clock at ${offset} loses no key and damages nothing`, (t) => {
    const place = Place.talking(t);
    place.person('carol', 'Carol');
    place.person('eve', 'Eve');
    place.must(`carol add bob bob.card; echo first | carol wrap -r bob -o first
      bob card --days 200 | eve add bob
      echo late | alice wrap -r bob -o late; echo next | alice wrap -r bob | bob open`);

    place.must(`${at(offset, 'bob')} status; ${at(offset, 'bob')} card
      echo reply | ${at(offset, 'bob')} wrap -r alice | alice open`);

    const opened = place.must(
      'bob open first; bob open late; echo card | eve wrap -r bob | bob open',
    );
    assert.equal(opened, 'first\nlate\ncard\n');
  });
}

test('an overdue key is refused with both dates, and is gone a day later', (t) => {
  const place = Place.talking(t);
  place.must('echo late | alice wrap -r bob -o late; echo next | alice wrap -r bob | bob open');
  const dates = new RegExp(`key expired on ${DATE}, and today is ${DATE}`);
  place.expect(`${at('+60d', 'bob')} open late`, refusal(1, dates, /if the clock is wrong/));
  place.must(`${at('+62d', 'bob')} status`);
  assert.equal(place.run('bob open late').status, 1);
});

test("an expired card's error gives its date and today's", (t) => {
  const place = Place.pair(t);
  const dates = new RegExp(`ran out on ${DATE}, and today is ${DATE}`);
  assert.match(place.run(`echo hi | ${at('+365d', 'alice')} wrap -r bob`).stderr, dates);
  assert.match(place.run(`${at('+365d', 'alice')} add bob bob.card`).stderr, dates);
  assert.equal(place.must('echo hi | alice wrap -r bob | bob open'), 'hi\n');
});

test('status shows a device that has not healed for a month', (t) => {
  const place = Place.talking(t);
  assert.doesNotMatch(place.must('alice status'), /not healed/);
  assert.match(place.must('alice status --json'), /"unhealed_devices":\[\]/);
  assert.match(place.must(`${at('+31d', 'alice')} status`), new RegExp(`not healed since ${DATE}`));
  assert.match(place.must(`${at('+31d', 'alice')} status --json`), /"since":"\d{4}/);
});
