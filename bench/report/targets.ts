// The ratios that pqwrap is held to. Both sides of each come from one interleaved race.
import type { Run } from '../run.ts';
import { mean, sum } from '../stats.ts';
import { growths } from './costs.ts';
import { absent, figure, medianOf, seriesOf } from './model.ts';
import type { Section } from './model.ts';

const comparisons = {
  'at most': (value: number, limit: number) => value <= limit,
  'at least': (value: number, limit: number) => value >= limit,
  over: (value: number, limit: number) => value > limit,
};

type Target = [work: string, value: number, bound: keyof typeof comparisons, limit: number];

function targetsOf(run: Run): Target[] {
  const at = (name: string) => medianOf(run, name);
  const ratio = (top: string, bottom: string) => at(top) / at(bottom);
  // The small side is ten separate homes, so its total is ten times one home's.
  const tenfold = (what: string) =>
    (10 * sum(seriesOf(run, `scale/${what}/large`))) / sum(seriesOf(run, `scale/${what}/small`));
  const command = (top: string, bottom: string) => ratio(`commands/${top}`, `commands/${bottom}`);
  const bulk = at('bulk/floor') / (at('bulk/stream') - at('bulk/kem'));
  const nodeBulk = (name: string) => mean(seriesOf(run, `node-bulk/${name}`));
  const file = `${figure(run.plan.fileMiB)} MiB file`;
  const crowd = `${figure(10 * run.plan.scale)} contacts`;
  const overhead = (layer: string) =>
    at(`messages/${layer}/send`) + at(`messages/${layer}/receive`);
  const onMainThread = ['message', 'verified', 'group'].flatMap((name) =>
    seriesOf(run, `syncs/${name}/main-thread/count`),
  );
  const tenfoldItem = Object.entries(growths(run)).map(([name, label]): Target => {
    const value = ratio(`growth/${name}/large`, `growth/${name}/small`);
    return [`${label}: time / at a tenth of the size`, value, 'at most', 1.3];
  });
  // prettier-ignore
  return [
    ["Live overhead, seal mode: time / the study's", overhead('seal') / overhead('study'), 'at most', 0.8],
    ["Live overhead, session mode: time / the study's", overhead('session') / overhead('study'), 'at most', 1.25],
    ['Burst in session mode: speed / stock', ratio('burst/session/per-second', 'burst/stock/per-second'), 'at least', 0.85],
    ['Syncs for a message with its copies', at('syncs/message/count'), 'at most', 1],
    [`Syncs for a text to a group of ${figure(run.plan.scale)}`, at('syncs/group/count'), 'at most', 20],
    ['Syncs on the JavaScript thread', onMainThread.length > 0 ? sum(onMainThread) : NaN, 'at most', 0],
    ['wrap in C++, in memory: time / bare cryptography', ratio('cpp/wrap', 'cpp/wrap-floor'), 'at most', 2],
    ['seal in C++: time / bare OpenSSL', ratio('cpp/seal', 'cpp/seal-floor'), 'at most', 1.25],
    ["seal from Node: speed / Node's built-in", ratio('node/built-in', 'node/seal'), 'over', 1],
    ["wrap from Node: speed / @noble's seal", ratio('node/noble', 'node/wrap'), 'at least', 15],
    ['wrap, durable: time / bare cryptography and commits', ratio('durable/wrap', 'durable/floor'), 'at most', 1.5],
    ['libsignal with the layer: time / stock', ratio('libsignal/session', 'libsignal/stock'), 'at most', 1.3],
    ["2 MiB into a caller's buffer, less the KEM: speed / bare AES-256-GCM", bulk, 'at least', 0.8],
    ["2 MiB from Node: mean time / Node's built-in", nodeBulk('seal') / nodeBulk('built-in'), 'at most', 1.1],
    ['2 MiB from Node: speed / @noble', ratio('node-bulk/noble', 'node-bulk/seal'), 'at least', 25],
    [`${file}: speed / age`, command('file/age/both', 'file/seal/both'), 'over', 1],
    [`${file}: peak MiB`, at('commands/file/seal/mib'), 'at most', 32],
    ['pqwrap wrap, as packaged: time / age', command('short/wrap/send', 'short/age/send'), 'at most', 1.7],
    ['Unlocking: time / bare Argon2id on one thread', ratio('unlock/load', 'unlock/floor'), 'at most', 0.65],
    ['Ten times the homes in a process: time to load each', ratio('scale/homes/large', 'scale/homes/small'), 'at most', 1.3],
    [`${figure(run.plan.scale / 5)} homes in a process: threads`, at('scale/homes/large/threads'), 'at most', 1],
    ['Ten times our own sealed messages in a paste, and the contacts: time for each', ratio('scale/paste/large', 'scale/paste/small'), 'at most', 1.3],
    ['Ten times the messages: time', tenfold('messages'), 'at most', 11],
    ['Ten times the contacts: time to add them', tenfold('contacts'), 'at most', 11],
    ['Ten times the bytes: time', command('file/seal/both', 'tenth/seal/both'), 'at most', 11],
    ['Ten times the bytes: more MiB', at('commands/file/seal/mib') - at('commands/tenth/seal/mib'), 'at most', 1],
    [`A message with ${crowd}: time / with 10`, ratio('scale/crowd/many', 'scale/crowd/few'), 'at most', 1.5],
    ...tenfoldItem,
  ];
}

export function targetsSection(run: Run): Section {
  return {
    id: 'targets',
    title: 'Targets',
    note: 'From the medians of this run, for sending plus receiving.',
    head: ['Work', 'Measured', 'Target', 'Verdict'],
    rows: targetsOf(run).map(([work, value, bound, limit]) => {
      const target = `${bound} ${limit}`;
      if (Number.isNaN(value)) return [work, absent, target, 'not measured'];
      return [work, value.toFixed(2), target, comparisons[bound](value, limit) ? 'met' : 'MISSED'];
    }),
  };
}
