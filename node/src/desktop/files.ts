// File changes that a kill or a power cut leaves either done or not done.
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname } from 'node:path';

import { codeOf } from './failure.ts';

/** The ending of a file that is still being written. */
export const UNFINISHED = '.pqwrap-new';

/** The ending of a file that one of ours has displaced. */
export const ORIGINAL = '.pqwrap-original';

export function sha256(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex');
}

/** What `look` finds, or nothing if the path that it looks at does not exist. */
export function ifPresent<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): Buffer | undefined {
  return ifPresent(() => fs.readFileSync(path));
}

export function list(folder: string): string[] {
  return ifPresent(() => fs.readdirSync(folder).sort()) ?? [];
}

export function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true });
}

/** Removes `folder` and those above it, short of `top`, for as long as they are empty. */
export function removeEmptyFolders(folder: string, top: string): void {
  if (folder === top || list(folder).length > 0) return;
  ifPresent(() => fs.rmdirSync(folder));
  removeEmptyFolders(dirname(folder), top);
}

export function withFile<T>(path: string, flags: string, use: (descriptor: number) => T): T {
  const descriptor = fs.openSync(path, flags, 0o600);
  try {
    return use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Unlike a recursive `mkdir`, it ignores the umask, which is often 077 under sudo. */
export function makeFolder(path: string, mode: number): void {
  if (fs.existsSync(path)) return;
  makeFolder(dirname(path), mode);
  fs.mkdirSync(path);
  fs.chmodSync(path, mode);
  withFile(dirname(path), 'r', fs.fsyncSync);
}

export function move(from: string, to: string): void {
  fs.renameSync(from, to);
  withFile(dirname(to), 'r', fs.fsyncSync);
}

/**
 * Puts a new file at `path`. The old one is never written to, because pnpm shares it with other
 * projects through hard links, and a running Signal still reads from it.
 */
export function replaceFile(path: string, data: Uint8Array | string, mode: number): void {
  const unfinished = path + UNFINISHED;
  remove(unfinished);
  try {
    withFile(unfinished, 'wx', (descriptor) => {
      fs.writeFileSync(descriptor, data);
      fs.fchmodSync(descriptor, mode);
      fs.fsyncSync(descriptor);
    });
    move(unfinished, path);
  } finally {
    remove(unfinished);
  }
}

/** Like `replaceFile`, but it makes the folder and leaves a file alone that is right already. */
export function ensureFile(path: string, data: Uint8Array | string, mode: number): void {
  if (readIfPresent(path)?.equals(Buffer.from(data))) return;
  makeFolder(dirname(path), mode & 0o044 ? 0o755 : 0o700);
  replaceFile(path, data, mode);
}

export function modeOf(path: string): number {
  return fs.statSync(path).mode & 0o777;
}

/** Keeps the file under a second name: by a hard link if it can, so that its times survive. */
export function keep(path: string, as: string): void {
  remove(as);
  try {
    fs.linkSync(path, as);
  } catch {
    replaceFile(as, fs.readFileSync(path), modeOf(path));
  }
}

/** The members of a JSON object. Anything else has none. */
export function parseObject(json: Buffer | undefined): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json?.toString() ?? '{}');
    return typeof value === 'object' ? { ...value } : {};
  } catch {
    return {};
  }
}
