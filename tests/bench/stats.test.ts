import assert from 'node:assert/strict';
import { test } from 'node:test';
import { blockMedians, fitLine, mean, median, p99, quantile, trend } from '../../bench/stats.ts';

function assertNear(actual: number, expected: number): void {
  assert.ok(Math.abs(actual - expected) < 1e-3, `${actual} is not ${expected}`);
}

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);

test('quantiles sort by value, interpolate, and leave their input alone', () => {
  const values = [10, 9, 100, 1];
  assert.equal(median(values), 9.5);
  assert.deepEqual([quantile(values, 0), quantile(values, 1)], [1, 100]);
  assert.deepEqual(values, [10, 9, 100, 1]);
  assertNear(p99(upTo(100)), 99.01);
  assert.equal(p99([7]), 7);
});

test('too few values give no figure', () => {
  for (const figure of [mean([]), median([]), fitLine([[1, 1]]).slope, trend([1]).slope]) {
    assert.ok(Number.isNaN(figure));
  }
  assert.equal(trend([]).verdict, 'none');
});

test('blocks cover every value once', () => {
  assert.deepEqual(blockMedians(upTo(7), 3), [1.5, 3.5, 6]);
  assert.deepEqual(blockMedians([4, 2], 20), [4, 2]);
});

test('a line is fitted by least squares', () => {
  const { slope, intercept, r2 } = fitLine([2, 4, 5, 4, 5].map((y, index) => [index + 1, y]));
  assertNear(slope, 0.6);
  assertNear(intercept, 2.2);
  assertNear(r2, 0.6);
});

test('drift is found in either direction, with its slope', () => {
  const rising = trend(upTo(10).map((value) => 3 * value));
  assert.deepEqual([rising.verdict, rising.slope], ['rising', 3]);
  assert.equal(trend(upTo(10).reverse()).verdict, 'falling');
});

test('a level series, a wobble and one late stall are not drift', () => {
  const wobble = upTo(20).map((index) => 5 + (index % 3));
  for (const values of [upTo(20).fill(5), wobble, [...wobble, 900]]) {
    assert.equal(trend(values).verdict, 'none');
  }
});
