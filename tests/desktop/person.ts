import assert from 'node:assert/strict';
import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { join } from 'node:path';

import type { Report } from '../../node/src/desktop/install/status.ts';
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
  };

  spawn(program: string, ...args: string[]): Outcome {
    return spawnSync(program, args, { env: this.env, cwd: this.folder, encoding: 'utf8' });
  }

  run(...args: string[]): Outcome {
    return this.spawn(process.execPath, CLI, ...args);
  }

  /** Runs the command, which must succeed. */
  do(...args: string[]): string {
    const { status, stdout, stderr } = this.run(...args);
    assert.equal(status, 0, stderr);
    return stdout;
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
