// simple-statistics, for a run that may have left parts out: too few values give NaN, not an error.
import * as statistics from 'simple-statistics';

export type Point = readonly [x: number, y: number];

export const sum = (values: readonly number[]): number => statistics.sum(values);

export function mean(values: readonly number[]): number {
  return values.length === 0 ? NaN : statistics.mean(values);
}

/** Interpolates between the two nearest ranks. */
export function quantile(values: readonly number[], share: number): number {
  return values.length === 0 ? NaN : statistics.quantile([...values], share);
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);
export const p99 = (values: readonly number[]): number => quantile(values, 0.99);

/** The medians of `count` runs of neighbours, whose lengths differ by at most one. */
export function blockMedians(values: readonly number[], count: number): number[] {
  const blocks = Math.min(count, values.length);
  const start = (block: number) => Math.floor((block * values.length) / blocks);
  return Array.from({ length: blocks }, (_, block) =>
    median(values.slice(start(block), start(block + 1))),
  );
}

export interface Line {
  slope: number;
  intercept: number;
  r2: number;
}

/** By least squares. */
export function fitLine(points: readonly Point[]): Line {
  if (points.length < 2) return { slope: NaN, intercept: NaN, r2: NaN };
  const pairs = points.map((point) => [...point]);
  const line = statistics.linearRegression(pairs);
  const r2 = statistics.rSquared(pairs, statistics.linearRegressionLine(line));
  return { slope: line.m, intercept: line.b, r2 };
}

export interface Trend {
  /** For each step. */
  slope: number;
  /** At the 1% level, two-sided. */
  verdict: 'rising' | 'falling' | 'none';
}

const criticalZ = 2.576;

/** Spearman's test of evenly spaced values for drift. It goes by ranks, so one stall is no trend. */
export function trend(values: readonly number[]): Trend {
  const { slope } = fitLine([...values.entries()]);
  if (values.length < 2) return { slope, verdict: 'none' };
  const correlation = statistics.sampleRankCorrelation([...values.keys()], values);
  const z = correlation * Math.sqrt(values.length - 1);
  const direction = z > 0 ? 'rising' : 'falling';
  return { slope, verdict: Math.abs(z) > criticalZ ? direction : 'none' };
}
