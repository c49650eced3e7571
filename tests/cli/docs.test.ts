import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Place, root } from './place.ts';

function read(page: string): string {
  return fs.readFileSync(path.join(root, page), 'utf8');
}

/** Fails if there are none, since a loop over them would then check nothing. */
function matches(text: string, pattern: RegExp): string[] {
  return text.match(pattern) ?? assert.fail(`nothing matches ${String(pattern)}`);
}

/** The blocks that use the command, but not those that build or install it. */
function examples(page: string): string[] {
  const blocks = matches(read(page), /(?<=^```sh\n)[^]*?(?=^```$)/gm);
  return blocks.filter(
    (block) => /(^|\| *)pqwrap /m.test(block) && !/\.\/run |pqwrap-signal|hyperfine/.test(block),
  );
}

for (const page of ['docs/cli.md', 'README.md']) {
  test(`the examples in ${page} run as written`, (t) => {
    const blocks = examples(page);
    assert.ok(blocks.length > 0);
    new Place(t).must(blocks.join('\n'));
  });
}

test('docs/cli.md names every command and option', (t) => {
  const place = new Place(t);
  const page = read('docs/cli.md');
  const commands = matches(place.must('pqwrap --help'), /(?<=^ {2})(?!pqwrap)[a-z]+/gm);
  assert.ok(commands.includes('init') && commands.includes('open'));
  for (const command of commands) {
    assert.ok(page.includes(`\`${command}`), command);
    for (const option of matches(place.must(`pqwrap help ${command}`), /--[a-z-]+/g)) {
      assert.ok(page.includes(option), option);
    }
  }
});

test('docs/cli.md gives the true sizes', (t) => {
  const rows = read('docs/cli.md').matchAll(/^\| `([a-z0-9-]+)` +((?:\| +[\d,]+ +){4})\|$/gm);
  const kems = [...rows].map(([, kem = '', cells = '']) => {
    const place = new Place(t);
    const sizes = place.must(`
      alice init --no-passphrase --kem ${kem} --name Alice; bob init --no-passphrase --kem ${kem}
      alice card | tee card | wc -c; bob add alice card; bob card | alice add bob
      printf %100s | alice wrap -r bob -a | tee first | wc -c; bob open first > /dev/null
      printf %100s | bob wrap -r alice -a | wc -c; printf %100s | bob seal -r alice -a | wc -c`);
    assert.deepEqual(matches(cells.replaceAll(',', ''), /\d+/g), matches(sizes, /\d+/g), kem);
    return kem;
  });
  assert.deepEqual(kems, ['ml-kem-768', 'ml-kem-1024', 'x-wing']);
});
