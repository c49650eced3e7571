import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { node, root, scratch } from './support.ts';

test('examples/hello.ts', () => {
  assert.equal(
    node(['examples/hello.ts']),
    'alice (unconfirmed): hello\nbob (pinned): hello yourself\n',
  );
});

test('the TypeScript of docs/api.md runs, as one program', (t) => {
  const page = readFileSync(join(root, 'docs/api.md'), 'utf8');
  const program = (page.match(/(?<=^```ts\n).*?(?=^```$)/gms) ?? []).join('\n');
  const folder = scratch(t);
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(root, join(folder, 'node_modules/pqwrap'));
  writeFileSync(join(folder, 'api.mts'), program);

  // Each line that prints says in its comment what it prints.
  const promised = [...program.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map((match) => match[1]);
  assert.ok(promised.length > 0);
  assert.deepEqual(node(['api.mts'], folder).trimEnd().split('\n'), promised);
});

test('examples/signal.ts', () => {
  assert.equal(
    node(['examples/signal.ts']),
    'Bob received: stock\nAlice received: wrapped\nBob received: wrapped\nBob read: a secret\n',
  );
});
