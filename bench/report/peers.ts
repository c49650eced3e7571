// The sections for the peers and floors, the bytes added, and real Desktops.
import type { Run } from '../run.ts';
import { mean, median, p99 } from '../stats.ts';
import { duration, figure, medianOf, seriesOf, spread } from './model.ts';
import type { Plot, Section } from './model.ts';
import { percentiles } from './study.ts';

const races = {
  'cpp/seal': 'C++: seal',
  'cpp/seal-floor': 'C++: bare ML-KEM and AES-256-GCM',
  'cpp/wrap': 'C++: wrap, in memory',
  'cpp/wrap-floor': "C++: a frame's bare cryptography",
  'durable/wrap': 'C++: wrap, durable',
  'durable/floor': 'C++: bare cryptography and two commits',
  'durable/commit': 'C++: one bare SQLite commit',
  'scale/crowd/few': 'C++: wrap, durable, with 10 contacts',
  'scale/crowd/many': 'C++: wrap, durable, with many contacts',
  'unlock/load': 'C++: loading a home with a passphrase',
  'unlock/floor': 'C++: bare Argon2id, on one thread',
  'scale/homes/large': 'Node: loading one of many homes, with a raw key',
  'node/seal': 'Node: seal',
  'node/wrap': 'Node: wrap, in memory',
  'node/built-in': "Node: Node's built-in",
  'node/noble': 'Node: @noble',
  'libsignal/stock': 'libsignal: stock',
  'libsignal/session': 'libsignal: with the layer, in memory',
  'bulk/seal': '2 MiB, C++: seal, into new buffers',
  'bulk/stream': '2 MiB, C++: streams, into reused buffers',
  'bulk/kem': '2 MiB, C++: the KEM of that (an empty stream)',
  'bulk/floor': '2 MiB, C++: bare AES-256-GCM, into reused buffers',
  'node-bulk/seal': '2 MiB, Node: seal',
  'node-bulk/built-in': "2 MiB, Node: Node's built-in",
  'node-bulk/noble': '2 MiB, Node: @noble',
};

function percentilePlot(run: Run, id: string, title: string, names: [string, string][]): Plot {
  const series = names.map(([name, key]) => ({ name, points: percentiles(seriesOf(run, key)) }));
  return { id, title, x: 'percentile', y: 'ms', logY: true, series };
}

export function racesSection(run: Run): Section {
  const rows = Object.entries(races).flatMap(([name, label]) => {
    const values = seriesOf(run, name);
    const times = [median(values), mean(values), p99(values)].map(duration);
    return values.length === 0 ? [] : [[label, ...times, figure(values.length)]];
  });
  const plot = (group: string, title: string, names: string[]) =>
    percentilePlot(
      run,
      group,
      title,
      names.map((name) => [name, `${group}/${name}`]),
    );
  return {
    id: 'races',
    title: 'Peers and floors',
    note: 'Sending plus receiving, of 200 bytes unless the row says otherwise.',
    head: ['', 'Median', 'Mean', 'p99', 'Samples'],
    rows,
    plots: [
      plot('node', '200 bytes from Node', ['built-in', 'noble', 'seal', 'wrap']),
      plot('node-bulk', '2 MiB from Node', ['built-in', 'noble', 'seal']),
    ],
  };
}

export function commandsSection(run: Run): Section {
  const [file, tenth] = [1, 10].map((part) => `${figure(run.plan.fileMiB / part)} MiB`);
  const labels = {
    'short/wrap': '200 bytes: pqwrap wrap',
    'short/age': '200 bytes: age',
    'tenth/seal': `${tenth}: pqwrap seal`,
    'tenth/copy': `${tenth}: a plain copy`,
    'file/seal': `${file}: pqwrap seal`,
    'file/age': `${file}: age`,
    'file/copy': `${file}: a plain copy`,
    'file/seal-synced': `${file}: pqwrap seal -o, which syncs`,
  };
  return {
    id: 'commands',
    title: 'Whole processes',
    note: 'Medians, from file to file. age has a post-quantum recipient, and does not sync.',
    head: ['', 'Sending', 'Sending and receiving', 'Peak MiB'],
    rows: Object.entries(labels).map(([name, label]) => {
      const at = (what: string) => medianOf(run, `commands/${name}/${what}`);
      return [label, duration(at('send')), duration(at('both')), figure(at('mib'))];
    }),
  };
}

export function trafficSection(run: Run): Section {
  const labels = {
    alternating: 'wrap, alternating',
    'nine-to-one': 'wrap, 9 to 1',
    'one-way': 'wrap, one way',
    'interval-50': 'wrap, alternating, rekey interval 50',
    sealed: 'seal',
  };
  return {
    id: 'traffic',
    title: 'Bytes added',
    note: 'For each message, in an established session, outside Signal.',
    head: ['Traffic', 'Mean', 'Least', 'Most'],
    rows: Object.entries(labels).map(([name, label]) => {
      const added = seriesOf(run, `traffic/${name}/added-bytes`);
      return [label, ...[mean(added), Math.min(...added), Math.max(...added)].map(figure)];
    }),
  };
}

export function desktopSection(run: Run): Section {
  const names = Object.keys(run.samples)
    .filter((name) => /^desktop\/.*\/(send|receive)$/.test(name))
    .sort();
  const labelOf = (name: string) => name.split('/').slice(1).join(', ');
  const wrapped = names.filter((name) => name.includes('/wrapped/'));
  const plotted = wrapped.map((name): [string, string] => [
    labelOf(name).replace(', wrapped', ''),
    name,
  ]);
  return {
    id: 'desktop',
    title: 'Signal Desktop',
    note:
      'Time in the layer for each copy, receipts and the commit included. On other hardware, the ' +
      'study has 13.0 ms of preparation and 1,104 bytes, against a threshold of 100 ms.',
    head: ['Mode, copy and direction', 'Copies', 'Median (p99)', 'Over 100 ms', 'Mean bytes added'],
    rows: names.map((name) => {
      const times = seriesOf(run, name);
      const slow = times.filter((ms) => ms > 100).length;
      const added = mean(seriesOf(run, `${name}/added-bytes`));
      return [labelOf(name), figure(times.length), spread(run, name), figure(slow), figure(added)];
    }),
    plots: [percentilePlot(run, 'desktop', 'Time in the layer for a wrapped copy', plotted)],
  };
}
