// Each of these gives NaN when there are too few values.

export type Point = readonly [x: number, y: number];

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Interpolates between the two nearest ranks. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  const rank = share * (sorted.length - 1);
  const [below = NaN, above = NaN] = [sorted[Math.floor(rank)], sorted[Math.ceil(rank)]];
  return below + (above - below) * (rank % 1);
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
  const [meanX, meanY] = [mean(points.map(([x]) => x)), mean(points.map(([, y]) => y))];
  const xx = sum(points.map(([x]) => (x - meanX) ** 2));
  const yy = sum(points.map(([, y]) => (y - meanY) ** 2));
  const xy = sum(points.map(([x, y]) => (x - meanX) * (y - meanY)));
  return { slope: xy / xx, intercept: meanY - (xy / xx) * meanX, r2: xy ** 2 / (xx * yy) };
}

export interface Trend {
  /** The Theil-Sen slope, for each step. */
  slope: number;
  /** The Mann-Kendall statistic, which is standard normal if there is no trend. */
  z: number;
  /** At the 1% level, two-sided. */
  verdict: 'rising' | 'falling' | 'none';
}

const criticalZ = 2.576;

/** Tests evenly spaced values for drift. It goes by ranks, so one stall is not a trend. */
export function trend(values: readonly number[]): Trend {
  const slopes = values.flatMap((later, index) =>
    values.slice(0, index).map((earlier, before) => (later - earlier) / (index - before)),
  );
  const score = sum(slopes.map(Math.sign));
  const spread = (count: number) => (count * (count - 1) * (2 * count + 5)) / 18;
  const ties = [...new Set(values)].map((tied) => values.filter((value) => value === tied).length);
  const variance = spread(values.length) - sum(ties.map(spread));
  const z = score === 0 ? 0 : (score - Math.sign(score)) / Math.sqrt(variance);
  const direction = z > 0 ? 'rising' : 'falling';
  return { slope: median(slopes), z, verdict: Math.abs(z) > criticalZ ? direction : 'none' };
}
