import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { StatementSync } from 'node:sqlite';
import { deserialize, serialize } from 'node:v8';
import type { Bytes } from '../libsignal.ts';
import { Serial } from '../serial.ts';

/** The values of one kind, by key. */
export interface Table<Value> {
  get(key: string): Value | undefined;
  put(key: string, value: Value): void;
  delete(key: string): void;
  /** In the order in which they were written. */
  entries(): [string, Value][];
}

/** A client's own state. Like Desktop's, it syncs each commit unless it is told not to. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #transactions = new Serial();
  readonly #statements: Record<'get' | 'put' | 'delete' | 'all', StatementSync>;

  constructor(folder: string, { sync }: { sync: boolean }) {
    const sqlite = new DatabaseSync(join(folder, 'signal.db'));
    sqlite.exec(`PRAGMA synchronous = ${sync ? 'FULL' : 'OFF'}; PRAGMA journal_mode = WAL;
      CREATE TABLE IF NOT EXISTS items (kind TEXT, key TEXT, value BLOB, UNIQUE (kind, key))`);
    this.#sqlite = sqlite;
    this.#statements = {
      get: sqlite.prepare('SELECT value FROM items WHERE kind = ? AND key = ?'),
      put: sqlite.prepare('INSERT OR REPLACE INTO items VALUES (?, ?, ?)'),
      delete: sqlite.prepare('DELETE FROM items WHERE kind = ? AND key = ?'),
      all: sqlite.prepare('SELECT key, value FROM items WHERE kind = ? ORDER BY rowid'),
    };
  }

  table<Value>(kind: string): Table<Value> {
    const { get, put, delete: remove, all } = this.#statements;
    const valueOf = (row: Record<string, unknown>) => deserialize(row.value as Bytes) as Value;
    return {
      get: (key) => {
        const row = get.get(kind, key);
        return row && valueOf(row);
      },
      put: (key, value) => void put.run(kind, key, serialize(value)),
      delete: (key) => void remove.run(kind, key),
      entries: () => all.all(kind).map((row) => [row.key as string, valueOf(row)]),
    };
  }

  /**
   * Runs `work` alone, and commits what it wrote even if it throws: Desktop too keeps a ratchet
   * step whose message then failed. Only a crash undoes it.
   */
  transact<T>(work: () => T | Promise<T>): Promise<T> {
    return this.#transactions.run(async () => {
      this.#sqlite.exec('BEGIN');
      try {
        return await work();
      } finally {
        this.#sqlite.exec('COMMIT');
      }
    });
  }

  async close(): Promise<void> {
    await this.#transactions.idle();
    this.#sqlite.close();
  }
}
