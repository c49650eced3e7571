import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { parseOptions, parts, UsageError } from '../../bench/options.ts';
import { spansOf } from '../../bench/peers/syncs.ts';
import { race, randomPlaintext } from '../../bench/race.ts';
import type { Trip } from '../../bench/race.ts';
import { plans } from '../../bench/run.ts';
import type { Run, Samples } from '../../bench/run.ts';
import { addTimings } from '../../bench/timings.ts';

const folder = mkdtempSync(join(tmpdir(), 'pqwrap-bench-'));
after(() => rmSync(folder, { recursive: true }));

function line(changes: object = {}): string {
  const sizes = { contentBytes: 159, wireBytes: 1439 };
  const timing = { format: 1, at: 1, op: 'send', mode: 'seal', wrapped: true, layerMs: 0.5 };
  return `${JSON.stringify({ ...timing, ...sizes, ...changes })}\n`;
}

test('timings may have unknown keys, blank lines and a torn last line', () => {
  const samples: Samples = {};
  addTimings(samples, `${line({ more: 1 })}\r\n${line({ layerMs: 2 })}{"format":1,"a`, 'log');
  assert.deepEqual(samples, {
    'desktop/seal/wrapped/send': [0.5, 2],
    'desktop/seal/wrapped/send/added-bytes': [1280, 1280],
  });
});

test('any other bad line is named', () => {
  const changes = [{ format: 2 }, { mode: '<b>' }, { layerMs: '1' }, { wireBytes: -1 }];
  for (const bad of ['{"torn\n', 'null\n', ...changes.map(line)]) {
    assert.throws(() => addTimings({}, line() + bad + line(), 'log'), /line 2 of log/);
  }
  assert.throws(() => addTimings({}, '', 'log'), /log holds no timings/);
});

test('--from reports on two files', () => {
  const [first, second] = [join(folder, '<b>.jsonl'), join(folder, 'second.jsonl')];
  writeFileSync(first, line());
  writeFileSync(second, line({ op: 'receive', layerMs: 250 }));
  const main = join(import.meta.dirname, '../../bench/main.ts');
  const args = [main, '--from', first, second, '--out', folder];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  assert.equal(status, 0, stderr);
  assert.match(stdout, /seal, wrapped, send +1 +500 µs \(500 µs\) +0 +1,280/);
  assert.match(stdout, /seal, wrapped, receive +1 +250 ms \(250 ms\) +1 /);
  assert.match(readFileSync(join(folder, 'report.html'), 'utf8'), /&#60;b&#62;\.jsonl[^]*<svg/);
});

test('parts are chosen by name, and a wrong option is refused', () => {
  assert.deepEqual(parseOptions([]).only, parts);
  assert.deepEqual(parseOptions(['--only', 'node,cpp']).only, ['cpp', 'node']);
  for (const args of [['--only', 'x'], ['--fast'], ['cpp'], ['--quick', '--from', 'log']]) {
    assert.throws(() => parseOptions(args), UsageError);
  }
  assert.throws(() => parseOptions(['--desktop', 'dir', '--only', 'cpp']), UsageError);
});

async function raced(trip: Trip): Promise<Samples> {
  const run: Run = { format: 1, plan: plans.quick, facts: {}, skipped: [], samples: {} };
  const rules = { step: '', rounds: 10, tripsPerTurn: 2, plaintext: randomPlaintext(16) };
  await race({ run, scratch: folder, progress: () => undefined }, rules, { trip });
  return run.samples;
}

test('a race drops its warm-up, and fails on a wrong plaintext', async () => {
  let trips = 0;
  const samples = await raced((sent) => {
    trips++;
    return sent;
  });
  assert.deepEqual([trips, samples.trip?.length], [22, 20]);
  const cut: Trip = (sent) => Promise.resolve(sent.subarray(1));
  await assert.rejects(raced(cut), /wrong plaintext/);
});

test('syncs are counted by span and by thread, once each', () => {
  const trace = [
    '7 fsync(3) = 0',
    '7 access("/tmp/span message", F_OK) = -1 ENOENT',
    '9 fdatasync(4 <unfinished ...>',
    '7 fsync(3) = 0',
    '9 <... fdatasync resumed>) = 0',
    '7 access("/tmp/span idle", F_OK) = -1 ENOENT',
    '7 fsync(3) = 0',
  ];
  assert.deepEqual(spansOf(trace.join('\n')), [{ name: 'message', syncs: 2, onMainThread: 1 }]);
});
