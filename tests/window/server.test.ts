import assert from 'node:assert/strict';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { startDemo, timeout } from './browser.ts';

test('the demo serves only the holder of its address, until Ctrl-C', { timeout }, async (t) => {
  const scratch = mkdtempSync(join(tmpdir(), 'pqwrap-window-test-'));
  const { url, stop } = await startDemo(t, { ...process.env, TMPDIR: scratch });
  t.after(() => rmSync(scratch, { recursive: true }));
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/[\w-]{22}\/$/);
  const status = async (address: string, body?: string) =>
    (await fetch(address, body === undefined ? {} : { method: 'POST', body })).status;

  assert.equal(await status(url), 200);
  assert.equal(await status(url.slice(0, -1)), 200);
  assert.equal(await status(`${url}stage/users`, '[]'), 200);
  for (const other of [
    `${new URL(url).origin}/`,
    `${url.slice(0, -2)}/`,
    `${url.slice(0, -2)}./`,
  ]) {
    assert.equal(await status(other), 404);
    assert.equal(await status(`${other}changes`), 404);
    assert.equal(await status(`${other}stage/users`, '[]'), 404);
  }
  assert.equal(await status(`${url}package.json`), 404);
  assert.equal(await status(`${url}layer/watch/Alice-1`, '[]'), 400);
  assert.equal(await status(`${url}stage/users`, 'not JSON'), 400);

  assert.equal(await stop(), 130);
  assert.deepEqual(readdirSync(scratch), []);
});
