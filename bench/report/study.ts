// The sections for the study's three experiments.
import { floodRate, imageSizes, layers, steadyRate } from '../run.ts';
import type { LayerName, Run } from '../run.ts';
import { blockMedians, fitLine, mean, quantile, trend } from '../stats.ts';
import type { Line, Point } from '../stats.ts';
import { absent, duration, figure, medianOf, seriesOf, spread } from './model.ts';
import type { Plot, Section, Series } from './model.ts';

const head = ['', ...layers];

function row(label: string, cell: (layer: LayerName) => string): string[] {
  return [label, ...layers.map(cell)];
}

function perLayer(points: (layer: LayerName) => Point[]): Series[] {
  return layers.map((name) => ({ name, points: points(name) }));
}

export function percentiles(values: number[]): Point[] {
  return Array.from({ length: 100 }, (_, percent) => [percent, quantile(values, percent / 100)]);
}

export function messagesSection(run: Run): Section {
  const times = (name: string) => (layer: LayerName) => spread(run, `messages/${layer}/${name}`);
  const ofLayer = (name: string) => (layer: LayerName) =>
    layer === 'stock' ? absent : times(name)(layer);
  const added = (layer: LayerName) => figure(mean(seriesOf(run, `messages/${layer}/added-bytes`)));
  const series = perLayer((layer) => percentiles(seriesOf(run, `messages/${layer}/latency`)));
  return {
    id: 'messages',
    title: 'Messages between two live clients',
    note:
      'Median (p99). The clients take turns, and pqwrap commits to a home. On other hardware, the ' +
      'study has 0.67 ms to encapsulate, 2.27 ms to decapsulate, 13.0 ms of preparation and 1,104 ' +
      'bytes, against a threshold of 100 ms.',
    head,
    rows: [
      row('Encapsulation', times('encapsulate')),
      row('Decapsulation', times('decapsulate')),
      row('Preparation overhead', ofLayer('send')),
      row('Overhead on receipt', ofLayer('receive')),
      row('End to end', times('latency')),
      row('Mean bytes added', added),
    ],
    plots: [{ id: 'latency', title: 'End-to-end latency', x: 'percentile', y: 'ms', series }],
  };
}

function bySize(run: Run, layer: string, name: string): Point[] {
  return imageSizes.map((size) => [size / 1e6, medianOf(run, `images/${layer}/${size}/${name}`)]);
}

function describeLine({ slope, intercept, r2 }: Line): string {
  if (Number.isNaN(slope)) return absent;
  const start = `${intercept < 0 ? '-' : '+'} ${duration(Math.abs(intercept))}`;
  return `${duration(slope)}/MB ${start}, r² ${r2.toFixed(3)}`;
}

function imagePlot(run: Run, layer: string): Plot {
  const bulk = bySize(run, layer, 'bulk');
  const { slope, intercept } = fitLine(bulk);
  const fitted = bulk.map(([x]): Point => [x, intercept + slope * x]);
  return {
    id: `images-${layer}`,
    title: `Sealing an image: ${layer}`,
    x: 'MB',
    y: 'ms',
    series: [
      { name: 'KEM', points: bySize(run, layer, 'kem') },
      { name: 'bulk', points: bulk, style: 'dots' },
      { name: 'fitted line', points: fitted, style: 'dashed' },
    ],
  };
}

export function imagesSection(run: Run): Section {
  const line = (label: string, layer: string, name: string) => {
    const points = bySize(run, layer, name);
    const fit = name === 'bulk' ? describeLine(fitLine(points)) : '';
    return [label, ...points.map(([, ms]) => duration(ms)), fit];
  };
  return {
    id: 'images',
    title: 'Images',
    note:
      'Medians. study and seal seal the image whole; session wraps only the message that holds ' +
      'its key. The study finds the KEM constant, at about 0.4 ms, and the bulk time linear.',
    head: ['', '100 KB', '500 KB', '2 MB', 'Fitted line'],
    rows: [
      line('study: KEM', 'study', 'kem'),
      line('study: bulk', 'study', 'bulk'),
      line('seal: KEM', 'seal', 'kem'),
      line('seal: bulk', 'seal', 'bulk'),
      line('seal in C++: KEM', 'cpp', 'kem'),
      line('seal in C++: bulk', 'cpp', 'bulk'),
      line('session: wrapping the key', 'session', 'kem'),
      ...layers.map((layer) => line(`${layer}: end to end`, layer, 'latency')),
    ],
    plots: [imagePlot(run, 'study'), imagePlot(run, 'seal')],
  };
}

// Neighbouring samples are not independent. The medians of long runs of them nearly are.
const driftBlocks = 20;

export function drift(values: number[], seconds: number): string {
  const { slope, verdict } = trend(blockMedians(values, driftBlocks));
  return verdict === 'none'
    ? verdict
    : `${verdict}, ${duration((slope * driftBlocks) / seconds)}/s`;
}

function sustainedRows(run: Run, load: string, rate: number, seconds: number): string[][] {
  const label = `${figure(rate)}/s for ${figure(seconds)} s`;
  const memory = (layer: LayerName) => {
    const values = seriesOf(run, `${load}/${layer}/mib`);
    return `${figure(values[0] ?? NaN)} to ${figure(values.at(-1) ?? NaN)}`;
  };
  return [
    row(`${label}: latency`, (layer) => spread(run, `${load}/${layer}/latency`)),
    row(`${label}: drift`, (layer) => drift(seriesOf(run, `${load}/${layer}/latency`), seconds)),
    row(`${label}: MiB`, memory),
  ];
}

function latencyOverTime(run: Run, load: string, seconds: number): Series[] {
  return perLayer((layer) => {
    const values = blockMedians(seriesOf(run, `${load}/${layer}/latency`), 60);
    return values.map((value, index) => [(seconds * index) / values.length, value]);
  });
}

function stressPlots(run: Run): Plot[] {
  const { steadySeconds, floodSeconds } = run.plan;
  const loads = [
    ['steady', steadyRate, steadySeconds],
    ['flood', floodRate, floodSeconds],
  ] as const;
  return loads.flatMap(([load, rate, seconds]) => [
    {
      id: `${load}-latency`,
      title: `Latency at ${figure(rate)} a second`,
      x: 's',
      y: 'ms',
      series: latencyOverTime(run, load, seconds),
    },
    {
      id: `${load}-memory`,
      title: `Memory of both clients at ${figure(rate)} a second`,
      x: 's',
      y: 'MiB',
      series: perLayer((layer) => [...seriesOf(run, `${load}/${layer}/mib`).entries()]),
    },
  ]);
}

export function stressSection(run: Run): Section {
  const { burstSize, steadySeconds, floodSeconds } = run.plan;
  const rate = (load: string) => (layer: LayerName) =>
    figure(medianOf(run, `${load}/${layer}/per-second`));
  const burst = `Burst of ${figure(burstSize)}`;
  return {
    id: 'stress',
    title: 'Stress',
    note:
      'Median (p99), one way. Latency counts from when a text was due, so it rises if the clients ' +
      'fall behind. On other hardware, the study reaches 913 a second in a burst.',
    head,
    rows: [
      row(`${burst}: delivered/s`, rate('burst')),
      row(`${burst}: wrapping`, (layer) =>
        layer === 'stock' ? absent : spread(run, `burst/${layer}/send`),
      ),
      ...sustainedRows(run, 'steady', steadyRate, steadySeconds),
      row(`${figure(floodRate)}/s for ${figure(floodSeconds)} s: delivered/s`, rate('flood')),
      ...sustainedRows(run, 'flood', floodRate, floodSeconds),
    ],
    plots: stressPlots(run),
  };
}
