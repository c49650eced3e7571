// The section for the study's experiments between instances of Signal Desktop's own code.
import { desktopLayers } from '../desktop/plans.ts';
import { imageSizes, steadyRate } from '../run.ts';
import type { Run } from '../run.ts';
import { mean } from '../stats.ts';
import { duration, figure, medianOf, seriesOf, spread } from './model.ts';
import type { Section } from './model.ts';
import { drift } from './study.ts';

export function instancesSection(run: Run): Section {
  const { burstSize, steadySeconds } = run.plan;
  const row = (label: string, name: string, cell: (series: string) => string) => [
    label,
    ...desktopLayers.map((layer) => cell(`instances/${layer}/${name}`)),
  ];
  const times = (series: string) => spread(run, series);
  const time = (series: string) => duration(medianOf(run, series));
  const rate = (series: string) => figure(medianOf(run, series));
  const average = (series: string) => figure(mean(seriesOf(run, series)));
  const trend = (series: string) => drift(seriesOf(run, series), steadySeconds);
  const growth = (series: string) => seriesOf(run, series).map(figure).join(' to ');
  const burst = `Burst of ${figure(burstSize)}`;
  const steady = `${steadyRate}/s for ${steadySeconds} s`;
  return {
    id: 'instances',
    title: "Between two instances of Desktop's own code",
    note:
      'Median (p99). Node and jsdom stand in for Electron, and the mock server for Signal. End to ' +
      "end is from Send until the reader's page is handed the message, with its file on disk.",
    head: ['', ...desktopLayers],
    rows: [
      row('Text: preparation overhead', 'text/send', times),
      row('Text: overhead on receipt', 'text/receive', times),
      row('Text: end to end', 'text/latency', times),
      row('Text: mean bytes added', 'text/added-bytes', average),
      ...imageSizes.flatMap((size) => [
        row(`${figure(size / 1000)} KB: wrapping its key`, `${size}/send`, time),
        row(`${figure(size / 1000)} KB: end to end`, `${size}/latency`, time),
      ]),
      row(`${burst}: delivered/s`, 'burst/per-second', rate),
      row(`${burst}: wrapping`, 'burst/send', times),
      row(`${steady}: latency`, 'steady/latency', times),
      row(`${steady}: drift`, 'steady/latency', trend),
      row(`${steady}: MiB`, 'steady/mib', growth),
    ],
  };
}
