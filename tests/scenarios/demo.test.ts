import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { texts } from 'pqwrap/signal';

const script = join(import.meta.dirname, '../../testbed/demo.ts');
const folder = mkdtempSync(join(tmpdir(), 'pqwrap-demo-test-'));
after(() => rmSync(folder, { recursive: true }));

/**
 * Runs the demo, and checks that it leaves no file. Its clients share its stderr, so the end of
 * that stream shows that they are gone too.
 */
async function demo(args: string[], watch?: (child: ChildProcessWithoutNullStreams) => void) {
  const scratch = join(folder, 'tmp');
  mkdirSync(scratch, { recursive: true });
  const env = { ...process.env, TMPDIR: scratch, FORCE_COLOR: '0' };
  const child = spawn(process.execPath, [script, ...args], { env, detached: true });
  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (part: string) => (stdout += part));
  watch?.(child);
  const [stderr] = await Promise.all([readAll(child.stderr), once(child, 'close')]);
  assert.deepEqual(readdirSync(scratch), []);
  return { status: child.exitCode, stdout, stderr };
}

function assertFitsOneScreen(output: string): void {
  const lines = output.trimEnd().split('\n');
  assert.ok(lines.length <= 24, `${lines.length} lines`);
  for (const line of lines) assert.ok(line.length <= 80, line);
}

function occurrences(output: string, part: string): number {
  return output.split(part).length - 1;
}

test("the demo delivers the user's text and a 2 MiB photo", async () => {
  const photo = join(folder, 'photo.jpg');
  writeFileSync(photo, randomBytes(2 * 1024 * 1024));
  const { status, stdout, stderr } = await demo(['--text', 'héllo 🌍', '--file', photo]);

  assert.deepEqual({ status, stderr }, { status: 0, stderr: '' });
  assert.match(stdout, /session mode/);
  assert.equal(occurrences(stdout, '“héllo 🌍”'), 1);
  assert.equal(occurrences(stdout, 'photo.jpg, 2,097,152 bytes'), 2);
  assert.equal(occurrences(stdout, '└ notice + '), 7);
  assert.match(stdout, /policy require +phones: only a notice/);
  assert.ok(stdout.includes(texts.withheld));
  assertFitsOneScreen(stdout);
});

test('the demo runs in seal mode on the newer libsignal, with a long text', async () => {
  const long = 'so long '.repeat(1000);
  const { status, stdout } = await demo(['--mode', 'seal', '--libsignal', '0.103', '--text', long]);

  assert.equal(status, 0);
  assert.match(stdout, /seal mode.*libsignal 0\.103/);
  assert.equal(occurrences(stdout, 'ripples.png'), 2);
  assertFitsOneScreen(stdout);
});

test("the demo prints no control character of the user's", async () => {
  const file = join(folder, '\x1b[2J\n.png');
  writeFileSync(file, '');
  const { status, stdout } = await demo(['--text', '\x1b[2J\r\u202e\x9bend', '--file', file]);

  assert.equal(status, 0);
  assert.ok(stdout.includes(String.raw`\u{1b}[2J\u{d}\u{202e}\u{9b}end`));
  assert.doesNotMatch(stdout.replaceAll('\n', ''), /\p{C}/u);
  assertFitsOneScreen(stdout);
});

test('the demo fails when the sender has no layer', async () => {
  const { status, stdout, stderr } = await demo(['--stock-sender']);

  assert.deepEqual({ status, stderr }, { status: 1, stderr: 'demo: a message passed unwrapped\n' });
  assert.ok(!stdout.includes('✓'));
});

test('the demo cleans up after Ctrl-C', async () => {
  const { status, stderr } = await demo([], ({ stdout, pid = NaN }) => {
    const interrupt = (part: string) => {
      if (!part.includes('Alice → Bob')) return;
      stdout.off('data', interrupt);
      process.kill(-pid, 'SIGINT'); // As a terminal does it: to the whole process group.
    };
    stdout.on('data', interrupt);
  });

  assert.deepEqual({ status, stderr }, { status: 130, stderr: '' });
});

test('the demo names what is wrong with its arguments', async () => {
  const cases: [string[], RegExp][] = [
    [['--mode', 'plain'], /--mode takes session or seal/],
    [['--file', join(folder, 'missing')], /there is no file/],
    [['--file', folder], /not a regular file/],
    [['--text', ''], /--text is empty/],
    [['--colour'], /Unknown option '--colour'/],
  ];
  for (const [args, complaint] of cases) {
    const { status, stdout, stderr } = await demo(args);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
    assert.match(stderr, complaint);
  }
});
