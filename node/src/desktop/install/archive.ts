// Reads an asar archive, and adds files to one. @electron/asar can only pack afresh, which would
// rewrite app.asar.unpacked and guess at the build's options. So this appends to the old body.
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

import { extractFile, getRawHeader, uncache } from '@electron/asar';

import { ifPresent, sha256 } from '../files.ts';

interface Entry {
  files?: Record<string, Entry>;
  size?: number;
  offset?: string;
  unpacked?: boolean;
  integrity?: object;
}

const SIZE_FIELD_BYTES = 8;
const INTEGRITY_BLOCK_BYTES = 4 * 1024 * 1024;

/** Desktop's build leaves these, and only these, outside the archive. */
export function isUnpacked(path: string): boolean {
  return path.endsWith('.node');
}

function find(root: Entry, path: string): Entry | undefined {
  return path.split('/').reduce<Entry | undefined>((entry, name) => entry?.files?.[name], root);
}

function* walk(entry: Entry | undefined, path: string): Generator<[string, Entry]> {
  if (entry?.size !== undefined) yield [path, entry];
  for (const [name, child] of Object.entries(entry?.files ?? {})) {
    if (name !== '..' && name === basename(name)) yield* walk(child, join(path, name));
  }
}

function integrity(data: Buffer): object {
  const blocks = [];
  for (let start = 0; start <= data.length; start += INTEGRITY_BLOCK_BYTES) {
    blocks.push(sha256(data.subarray(start, start + INTEGRITY_BLOCK_BYTES)));
  }
  return { algorithm: 'SHA256', hash: sha256(data), blockSize: INTEGRITY_BLOCK_BYTES, blocks };
}

function insert(root: Entry, path: string, file: Entry): void {
  let folder = (root.files ??= {});
  for (const name of dirname(path).split('/')) folder = (folder[name] ??= {}).files ??= {};
  folder[basename(path)] = file;
}

/** Two Chromium pickles: the size of the second, then the index as a string. */
function encodeHeader(root: Entry): Buffer {
  const index = Buffer.from(JSON.stringify(root));
  const padded = Math.ceil(index.length / 4) * 4;
  const header = Buffer.alloc(16 + padded);
  [4, padded + 8, padded + 4, index.length].forEach((n, i) => header.writeUInt32LE(n, 4 * i));
  index.copy(header, 16);
  return header;
}

/** The archive at a path, as it was when this was made. */
export class Archive {
  readonly #path: string;
  readonly #index: Entry;
  readonly #bodyStart: number;

  constructor(path: string) {
    uncache(path);
    const { header, headerSize } = getRawHeader(path);
    this.#path = path;
    this.#index = header;
    this.#bodyStart = SIZE_FIELD_BYTES + headerSize;
  }

  read(path: string): Buffer | undefined {
    if (find(this.#index, path)?.size === undefined) return undefined;
    return ifPresent(() => extractFile(this.#path, path));
  }

  filesUnder(folder: string): { path: string; unpacked: boolean }[] {
    const found = [...walk(find(this.#index, folder), folder)];
    return found.map(([path, entry]) => ({ path, unpacked: entry.unpacked === true }));
  }

  /** The bytes of an archive that has these files too. The caller writes the unpacked ones. */
  extendedBy(files: Iterable<readonly [string, Buffer]>): Buffer {
    const index = structuredClone(this.#index);
    const body = readFileSync(this.#path).subarray(this.#bodyStart);
    const added: Buffer[] = [];
    let offset = body.length;
    for (const [path, data] of files) {
      const place = isUnpacked(path) ? { unpacked: true } : { offset: String(offset) };
      insert(index, path, { size: data.length, ...place, integrity: integrity(data) });
      if (isUnpacked(path)) continue;
      added.push(data);
      offset += data.length;
    }
    return Buffer.concat([encodeHeader(index), body, ...added]);
  }
}
