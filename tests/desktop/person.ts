import assert from 'node:assert/strict';
import { type SpawnSyncReturns, spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';

import { shellQuote } from '../../node/src/desktop/failure.ts';
import type { Report } from '../../node/src/desktop/install/status.ts';
import { Terminal } from '../cli/place.ts';
import { PROJECT, mainOf, newFolder } from './apps.ts';

export const CLI = join(PROJECT, 'node/dist/desktop/cli.js');

export type Outcome = SpawnSyncReturns<string>;

/** Someone at a terminal, with a home folder of their own and none of the tester's settings. */
export class Person {
  readonly folder = newFolder();
  readonly home = join(this.folder, '.local/share/pqwrap');
  readonly launcher = join(this.folder, '.local/bin/signal-pqwrap');
  readonly menu = join(this.folder, '.local/share/applications');
  readonly systemData = newFolder();
  readonly env: NodeJS.ProcessEnv = {
    HOME: this.folder,
    PATH: '/usr/bin:/bin',
    XDG_DATA_DIRS: this.systemData,
    XDG_CONFIG_DIRS: this.systemData,
  };
  /** Added to every command. Plain root must say that it runs Signal itself. */
  options = process.getuid?.() === 0 ? ['--user', 'root'] : [];

  spawn(program: string, ...args: string[]): Outcome {
    return spawnSync(program, args, { env: this.env, cwd: this.folder, encoding: 'utf8' });
  }

  run(...args: string[]): Outcome {
    return this.spawn(process.execPath, CLI, ...args, ...this.options);
  }

  /** Runs the command, which must succeed. */
  do(...args: string[]): string {
    const { status, stdout, stderr } = this.run(...args);
    assert.equal(status, 0, stderr);
    return stdout;
  }

  /** Starts the command on a pseudo-terminal. */
  terminal(test: TestContext, ...args: string[]): Terminal {
    const command = [process.execPath, CLI, ...args, ...this.options].map(shellQuote).join(' ');
    const words = ['--quiet', '--return', '--command', command, '/dev/null'];
    return new Terminal(test, spawn('script', words, { env: this.env, cwd: this.folder }));
  }

  /** Starts a menu entry. Once its strings are unescaped, a shell reads it as a desktop does. */
  click(entry: string): string {
    const line = /^Exec=(.*)$/m.exec(readFileSync(entry, 'utf8'))?.[1] ?? '';
    const fields = (code: string) => (code === '%%' ? '%' : 'sgnl:link');
    return this.spawn('/bin/sh', '-c', line.replaceAll('\\\\', '\\').replace(/%./g, fields)).stdout;
  }

  report(app: string): Report {
    return JSON.parse(this.run('status', app, '--json').stdout) as Report;
  }

  /** Runs `script` with the app's main file as `main`. By default it only loads libsignal. */
  host(app: string, script = 'require(main)'): Outcome {
    const program = `const main = process.argv[1]; ${script}`;
    return this.spawn(process.execPath, '-e', program, mainOf(app));
  }

  /** Whether the app's libsignal, once loaded, is the layer's. */
  startsLayer(app: string): boolean {
    const { status, stdout, stderr } = this.host(
      app,
      'console.log(`${require(main).groupEncrypt}`)',
    );
    assert.equal(status, 0, stderr);
    return !stdout.includes('GroupCipher_EncryptMessage');
  }
}

export function assertFails({ status, stderr }: Outcome, expected: number, cause: RegExp): void {
  assert.match(stderr, cause);
  assert.match(stderr, /^pqwrap-signal: error: /m);
  assert.equal(status, expected);
}
