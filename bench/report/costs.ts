// The sections for what the Signal layer costs the disk, and for how its costs grow.
import type { Run } from '../run.ts';
import { mean, median, sum } from '../stats.ts';
import { duration, figure, medianOf, seriesOf } from './model.ts';
import type { Section } from './model.ts';

export function syncsSection(run: Run): Section {
  const labels = {
    message: 'A text with its stock copy, sent and received',
    verified: 'The same from a verified contact',
    group: `A text sent to a group of ${figure(run.plan.scale)}`,
  };
  return {
    id: 'syncs',
    title: 'Syncs',
    note: "Through libsignal and the layer. The emptying of the homes' logs is included.",
    head: ['', 'Median', 'Mean', 'Most', 'On the JavaScript thread, in all'],
    rows: Object.entries(labels).map(([name, label]) => {
      const counts = seriesOf(run, `syncs/${name}/count`);
      const onMainThread = counts.length && sum(seriesOf(run, `syncs/${name}/main-thread/count`));
      const figures = [median(counts), mean(counts), Math.max(...counts), onMainThread];
      return [label, ...figures.map(figure)];
    }),
  };
}

/** What each series of growth.cpp measures, at its larger size. */
export function growths({ plan: { scale } }: Run): Record<string, string> {
  return {
    unnamed: `A copy of content that names no conversation, for ${figure(scale)} recipients`,
    group: `A copy of a text, for a group of ${figure(scale)}`,
    lost: `A message in a session that has lost 2,048 frames`,
    backlog: `A message of a redelivered backlog of ${figure(10 * scale)}`,
  };
}

export function growthSection(run: Run): Section {
  return {
    id: 'growth',
    title: 'Growth',
    note: 'Medians for one item, in the Signal layer alone, with a home on disk.',
    head: ['', 'Time', 'At a tenth of the size', 'Bytes written', 'At a tenth of the size'],
    rows: Object.entries(growths(run)).map(([name, label]) => {
      const both = (unit: string) =>
        ['large', 'small'].map((size) => medianOf(run, `growth/${name}/${size}${unit}`));
      return [label, ...both('').map(duration), ...both('/written-bytes').map(figure)];
    }),
  };
}
