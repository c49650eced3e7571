// A scratch folder in which shell scripts run the command, with or without a terminal.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { TestContext } from 'node:test';

export const root = path.resolve(import.meta.dirname, '../..');
export const binary = path.resolve(root, process.env.PQWRAP_BIN ?? 'build/bin/pqwrap');

/** Each of these is a shell function that runs the command with a home of that name. */
const people = ['alice', 'bob', 'carol', 'eve'];
const prelude = people.map((name) => `${name}() { pqwrap --home homes/${name} "$@"; }\n`).join('');

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** What is left out must be 0 or empty. */
export interface Expected {
  status?: number;
  stdout?: string | RegExp;
  stderr?: string | RegExp;
  /** The files that appear, change or vanish, outside homes/. */
  touches?: string[];
}

function assertText(actual: string, expected: string | RegExp, context: string): void {
  if (typeof expected === 'string') assert.equal(actual, expected, context);
  else assert.match(actual, expected, context);
}

/** A failure: one line that matches `cause`, and a hint at most. */
export function refusal(status: number, cause: RegExp, hint?: RegExp): Expected {
  const second = hint ? `hint: .*(${hint.source}).*\\n` : '(hint: .+\\n)?';
  return { status, stderr: new RegExp(`^pqwrap: .*(${cause.source}).*\\n${second}$`) };
}

export class Place {
  readonly folder = fs.mkdtempSync(path.join(os.tmpdir(), 'pqwrap-cli-'));
  readonly #test: TestContext;
  #terminals = 0;
  readonly #env = {
    PATH: `${path.dirname(binary)}:${process.env.PATH ?? ''}`,
    HOME: path.join(this.folder, 'homes/user'),
    TERM: 'xterm',
    SHELL: '/bin/sh',
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => /SAN_|^GCOV/.test(name))),
  };

  constructor(test: TestContext) {
    this.#test = test;
    fs.mkdirSync(this.#env.HOME, { recursive: true });
    test.after(() => fs.rmSync(this.folder, { recursive: true, force: true }));
  }

  /** Alice and Bob, who have pinned each other. Their cards are alice.card and bob.card. */
  static pair(test: TestContext): Place {
    const place = new Place(test);
    place.person('alice', 'Alice');
    place.person('bob', 'Bob');
    place.must('alice add bob bob.card; bob add alice alice.card');
    return place;
  }

  /** The same, with a confirmed session. */
  static talking(test: TestContext): Place {
    const place = Place.pair(test);
    place.must(`echo 1 | alice wrap -r bob | bob open; echo 2 | bob wrap -r alice | alice open
      echo 3 | alice wrap -r bob | bob open`);
    return place;
  }

  /** Makes a home and HOME.card, and returns the short fingerprint. */
  person(home: string, name: string): string {
    this.must(`${home} init --no-passphrase --name '${name}'; ${home} card -o ${home}.card`);
    return this.fingerprint(home);
  }

  fingerprint(home: string): string {
    return /fingerprint: (\w{32})/.exec(this.must(`pqwrap inspect ${home}.card`))?.[1] ?? '';
  }

  read(name: string): Buffer {
    return fs.readFileSync(path.join(this.folder, name));
  }

  write(name: string, content: string | Uint8Array): void {
    fs.writeFileSync(path.join(this.folder, name), content);
  }

  /** Stops at the first failure. Its own session keeps it from the developer's terminal. */
  run(script: string): Outcome {
    const words = ['--wait', 'bash', '-eo', 'pipefail', '-c', prelude + script];
    const options = { cwd: this.folder, env: this.#env, maxBuffer: 1 << 26, timeout: 300_000 };
    return spawnSync('setsid', words, { ...options, encoding: 'utf8', stdio: ['ignore'] });
  }

  must(script: string): string {
    const { status, stdout, stderr } = this.run(script);
    assert.equal(status, 0, `${script}\n${stderr}`);
    return stdout;
  }

  json(script: string): Record<string, unknown> {
    return JSON.parse(this.must(script)) as Record<string, unknown>;
  }

  expect(script: string, expected: Expected = {}): void {
    const before = this.#files();
    const { status, stdout, stderr } = this.run(script);
    const context = `${script}\nstatus: ${String(status)}\nstdout: ${stdout}\nstderr: ${stderr}`;
    assert.equal(status, expected.status ?? 0, context);
    assertText(stdout, expected.stdout ?? '', context);
    assertText(stderr, expected.stderr ?? '', context);
    const after = this.#files();
    const names = [...new Set([...before.keys(), ...after.keys()])];
    const touched = names.filter((name) => before.get(name) !== after.get(name));
    assert.deepEqual(touched.sort(), expected.touches ?? [], context);
  }

  /** Runs a script on a pseudo-terminal. */
  terminal(script: string): Terminal {
    // An earlier terminal may not have read its script yet.
    const file = `homes/script-${++this.#terminals}`;
    this.write(file, prelude + script);
    const words = ['--quiet', '--return', '--command', `exec bash ${file}`, '/dev/null'];
    return new Terminal(this.#test, spawn('script', words, { cwd: this.folder, env: this.#env }));
  }

  #files(): Map<string, string> {
    const names = fs.readdirSync(this.folder).filter((name) => name !== 'homes');
    return new Map(
      names.map((name) => {
        const { ino, size, mtimeMs } = fs.lstatSync(path.join(this.folder, name));
        return [name, `${ino} ${size} ${mtimeMs}`];
      }),
    );
  }
}

export class Terminal {
  readonly #child;
  readonly #closed: Promise<unknown[]>;
  #screen = '';
  #seen = 0;

  constructor(test: TestContext, child: ReturnType<typeof spawn>) {
    this.#child = child;
    this.#closed = once(child, 'close');
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (this.#screen += text));
    test.after(() => child.kill());
  }

  /** Waits until `text` shows, after all that was waited for before, and then types `keys`. */
  async answer(text: string, keys: string): Promise<void> {
    while (!this.#screen.includes(text, this.#seen)) {
      assert.ok(this.#child.stdout?.readable, `never saw "${text}" in:\n${this.#screen}`);
      await Promise.race([once(this.#child.stdout, 'data'), this.#closed]);
    }
    this.#seen = this.#screen.indexOf(text, this.#seen) + text.length;
    this.#child.stdin?.write(keys);
  }

  async end(status = 0): Promise<string> {
    const [actual] = await this.#closed;
    assert.equal(actual, status, this.#screen);
    return this.#screen.replaceAll('\r\n', '\n');
  }
}
