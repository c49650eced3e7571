// A report, before it is written out as text, HTML or Markdown.
import type { Run } from '../run.ts';
import { median, p99 } from '../stats.ts';
import type { Point } from '../stats.ts';

export interface Series {
  name: string;
  points: Point[];
  style?: 'dots' | 'dashed';
}

export interface Plot {
  /** The name of its file in the docs. */
  id: string;
  title: string;
  x: string;
  y: string;
  logY?: true;
  series: Series[];
}

export interface Section {
  id: string;
  title: string;
  /** How to read the table. The docs say it in their own words. */
  note: string;
  head: string[];
  rows: string[][];
  plots?: Plot[];
}

export const absent = '-';

/** To three significant digits, but whole numbers keep all of theirs. */
export function figure(value: number): string {
  if (!Number.isFinite(value)) return absent;
  const digits = Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : {};
  return value.toLocaleString('en-US', { maximumFractionDigits: 0, ...digits });
}

export function duration(ms: number): string {
  if (!Number.isFinite(ms)) return absent;
  if (Math.abs(ms) < 1) return `${figure(ms * 1000)} µs`;
  return ms < 1000 ? `${figure(ms)} ms` : `${figure(ms / 1000)} s`;
}

export function seriesOf(run: Run, name: string): number[] {
  return run.samples[name] ?? [];
}

export function medianOf(run: Run, name: string): number {
  return median(seriesOf(run, name));
}

/** The median, with p99 in brackets. */
export function spread(run: Run, name: string): string {
  const values = seriesOf(run, name);
  return values.length === 0 ? absent : `${duration(median(values))} (${duration(p99(values))})`;
}

export function has(run: Run, prefix: string): boolean {
  return Object.keys(run.samples).some((name) => name.startsWith(`${prefix}/`));
}
