import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { fillIn } from '../../bench/report/docs.ts';
import { toHtml } from '../../bench/report/html.ts';
import { duration } from '../../bench/report/model.ts';
import type { Section } from '../../bench/report/model.ts';
import { sectionsOf } from '../../bench/report/sections.ts';
import { targetsSection } from '../../bench/report/targets.ts';
import { toText } from '../../bench/report/text.ts';
import { plans } from '../../bench/run.ts';
import type { Run, Samples } from '../../bench/run.ts';

function runOf(samples: Samples): Run {
  return { format: 1, plan: plans.full, facts: {}, skipped: [], samples };
}

function sectionOf(text: string): Section {
  const series = [{ name: text, points: [[1, 2] as const] }];
  const plots = [{ id: 'plot', title: text, x: text, y: text, series }];
  return { id: 'one', title: text, note: text, head: [text], rows: [[text]], plots };
}

function target(samples: Samples, work: RegExp): string[] | undefined {
  return targetsSection(runOf(samples)).rows.find(([name = '']) => work.test(name));
}

test('text stays text in the page and its plots', () => {
  const page = toHtml([sectionOf('<script>"a" & \'b\'</script>')]);
  assert.doesNotMatch(page, /<script|"a"|'b'| & /);
  assert.equal(page.split(/&(?:#60|lt);script&(?:#62|gt);/).length - 1, 8);
});

test('the page refers to nothing outside itself', () => {
  assert.doesNotMatch(toHtml([sectionOf('plain')]), /\b(src|href)=|url\((?!#)|@import/);
});

test('text stays text in a terminal', () => {
  const shown = toText([sectionOf('a\x1b[2J\r\u202eb')]);
  for (const character of ['\x1b', '\r', '\u202e']) assert.ok(!shown.includes(character));
  assert.ok(shown.includes('a\\u{1b}[2J'));
});

test('the docs keep their prose, and a cell stays in its column', () => {
  const page = 'before\n<!-- figures: one -->\nstale\n<!-- end -->\nafter';
  const section = { ...sectionOf('$& a|b\n<i>'), plots: [] };
  const filled = fillIn(page, [section]);
  assert.match(filled, /^before\n<!-- figures: one -->\n[^]*<!-- end -->\nafter$/);
  assert.ok(filled.includes('| $& a\\|b \\<i> |') && !filled.includes('stale'));
  assert.equal(fillIn(filled, [section]), filled);
  assert.throws(() => fillIn(page, []), /no figures for 'one'/);
});

test("a run on Desktop's code and an ordinary run each leave the other's figures", () => {
  const place = (id: string) => `<!-- figures: ${id} -->old ${id}<!-- end -->`;
  const page = place('instances') + place('messages');
  const fill = (id: string) => fillIn(page, [{ id, title: '', note: '', head: ['new'], rows: [] }]);
  assert.deepEqual(fill('instances').match(/old \w+|new/g), ['new', 'old messages']);
  assert.deepEqual(fill('messages').match(/old \w+|new/g), ['old instances', 'new']);
});

test('docs/performance.md has a place for each section of a full run', () => {
  const parts = ['messages', 'images', 'burst', 'cpp', 'syncs', 'growth', 'commands', 'traffic'];
  const sections = [parts, ['instances']].flatMap((names) =>
    sectionsOf(runOf(Object.fromEntries(names.map((part) => [`${part}/x`, [1]])))),
  );
  const page = readFileSync(new URL('../../docs/performance.md', import.meta.url), 'utf8');
  const places = [...page.matchAll(/<!-- figures: (\w+) -->/g)].map(([, id]) => id);
  assert.deepEqual(places.sort(), sections.map(({ id }) => id).sort());
  assert.doesNotMatch(toHtml(sections), /NaN|undefined|Infinity/);
});

test('a target is met, missed or not measured', () => {
  const sealing = (ms: number) => ({ 'cpp/seal': [ms], 'cpp/seal-floor': [4] });
  assert.deepEqual(target(sealing(5), /seal in C/)?.slice(1), ['1.25', 'at most 1.25', 'met']);
  assert.equal(target(sealing(5.01), /seal in C/)?.[3], 'MISSED');
  assert.equal(target({ 'node/noble': [14.9], 'node/wrap': [1] }, /@noble/)?.[3], 'MISSED');
  const verdicts = targetsSection(runOf({})).rows.map((row) => row[3]);
  assert.deepEqual([...new Set(verdicts)], ['not measured']);
});

test('ten times the messages are set against one of the ten small homes', () => {
  const samples = { 'scale/messages/small': [1, 1], 'scale/messages/large': [1, 2] };
  assert.equal(target(samples, /times the messages/)?.[1], '15.00');
});

test('a duration takes the unit that suits it', () => {
  const shown = [0.01234, 1.5, 123.4, 2500, NaN].map(duration);
  assert.deepEqual(shown, ['12.3 µs', '1.5 ms', '123 ms', '2.5 s', '-']);
});
