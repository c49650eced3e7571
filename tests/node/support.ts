import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestContext } from 'node:test';

import { Device, PqwrapError, type ErrorCode } from 'pqwrap';

export const root = join(import.meta.dirname, '../..');

export const bytes = (from: string): Uint8Array => new TextEncoder().encode(from);
export const text = (opened: { plaintext: Uint8Array }): string =>
  new TextDecoder().decode(opened.plaintext);

/** For assert.throws and assert.rejects. */
export const failure =
  (code: ErrorCode) =>
  (error: unknown): true => {
    assert.ok(error instanceof PqwrapError, String(error));
    assert.equal(error.code, code, error.message);
    return true;
  };

export function scratch(t: TestContext): string {
  const folder = mkdtempSync(join(tmpdir(), 'pqwrap-'));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Two devices with each other's cards. */
export function introduced(bob = Device.create({ name: 'Bob' })): { alice: Device; bob: Device } {
  const alice = Device.create({ name: 'Alice' });
  alice.addContact('bob', bob.card());
  bob.addContact('alice', alice.card());
  return { alice, bob };
}

/** The same, with a session that both have confirmed. */
export function confirmed(device?: Device): { alice: Device; bob: Device } {
  const { alice, bob } = introduced(device);
  bob.open(alice.wrap('bob', bytes('1')));
  alice.open(bob.wrap('alice', bytes('2')));
  bob.open(alice.wrap('bob', bytes('3')));
  return { alice, bob };
}

/** Runs Node, which must succeed in silence but for its standard output. */
export function node(args: string[], cwd = root, program = process.execPath): string {
  const { status, signal, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  assert.deepEqual({ status, signal, stderr }, { status: 0, signal: null, stderr: '' });
  return stdout;
}
