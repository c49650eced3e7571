// One installation of Desktop: its folders, its layer and its processes, over any number of runs.
import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';

import type { Device as Home } from 'pqwrap';
import type { Mode } from 'pqwrap/signal';

import { Channel } from '../channel.ts';
import { LAUNCH_VARIABLE } from '../launch.ts';
import type { Launch } from '../launch.ts';
import type { MainForDriver } from '../stand-ins/ipc.ts';
import type { Build } from './build.ts';
import { makeAppFolder } from './checkout.ts';
import type { DesktopWindow } from './internals.ts';
import { within } from './waiting.ts';

const STAND_INS = join(import.meta.dirname, '../stand-ins');
/** How many characters of a function say which one has stalled. */
const QUOTED_SOURCE = 160;

/** What all the instances of one run share. */
export interface Surroundings {
  checkout: string;
  build: Build;
  /** Desktop's configuration for the mock server. */
  configuration: object;
  /** The file in which the attacker's view is kept. A benchmark goes without. */
  wiretap: string | undefined;
}

export interface LayerOptions {
  mode?: Mode;
  /** A file for the installer's `--timings`. */
  timings?: string;
}

export class Instance {
  readonly folder: string;
  /** What both processes have printed. */
  readonly log: string;
  readonly #shared: Surroundings;
  readonly #launch: Launch;
  #running: { child: ChildProcess; main: Channel<MainForDriver> } | undefined;

  constructor(shared: Surroundings, folder: string) {
    const { checkout, wiretap } = shared;
    this.#shared = shared;
    this.folder = folder;
    this.log = join(folder, 'output.log');
    this.#launch = { checkout, wiretap, app: join(folder, 'app'), profile: join(folder, 'user') };
    mkdirSync(this.#launch.profile, { recursive: true });
    makeAppFolder(checkout, this.#launch.app);
  }

  get running(): boolean {
    return this.#running?.child.connected ?? false;
  }

  /** The folder of this user's pqwrap keys. */
  get homeFolder(): string {
    return join(this.#launch.profile, 'pqwrap');
  }

  /** How often the window has written `text` to Desktop's own log. */
  timesLogged(text: string): number {
    return (
      readFileSync(join(this.#launch.profile, 'Signal/logs/app.log'), 'utf8').split(text).length - 1
    );
  }

  /** Puts the layer in with the real installer. It applies from the next start. */
  async install(name: string, { mode = 'session', timings }: LayerOptions = {}): Promise<void> {
    const home = ['--home', this.homeFolder, '--name', name, '--no-passphrase'];
    const options = ['--mode', mode, ...(timings === undefined ? [] : ['--timings', timings])];
    await this.#installer('install', ...home, ...options);
  }

  async uninstall(): Promise<void> {
    await this.#installer('uninstall');
  }

  /** Deletes the pqwrap keys, so that the next `install` makes a new identity. */
  deleteHome(): void {
    rmSync(this.homeFolder, { recursive: true });
  }

  /** Opens the pqwrap home from outside Desktop for one step, as the `pqwrap` command does. */
  home<T>(use: (home: Home) => T): T {
    const home = this.#shared.build.library.Device.load({ home: this.homeFolder });
    try {
      return use(home);
    } finally {
      home.close();
    }
  }

  /** Starts the processes, and does not wait for Desktop to be ready. */
  launch(): void {
    const storagePath = join(this.#launch.profile, 'Signal');
    const output = openSync(this.log, 'a');
    const child = fork(join(STAND_INS, 'main-process.ts'), {
      cwd: this.#launch.profile,
      // A process group of its own lets `kill` end the window's process at the same instant.
      detached: true,
      execArgv: ['--require', join(STAND_INS, 'ringrtc.ts')],
      serialization: 'advanced',
      stdio: ['ignore', output, output, 'ipc'],
      env: {
        ...this.#environment(),
        [LAUNCH_VARIABLE]: JSON.stringify(this.#launch),
        SIGNAL_CI_CONFIG: JSON.stringify({ ...this.#shared.configuration, storagePath }),
        MOCK_TEST: 'true',
      },
    });
    closeSync(output);
    this.#running = { child, main: new Channel(child, {}) };
  }

  /**
   * Runs a function in Desktop's window, and gives its result. Only its source goes there, so it
   * can use its arguments and the page's globals, and nothing else. Values are copied both ways.
   */
  evaluate<Args extends unknown[], Result>(
    work: (window: DesktopWindow, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    const start = work.toString().replace(/\s+/g, ' ').slice(0, QUOTED_SOURCE);
    return this.waitInWindow(`the window has run ${start}`, work, ...args);
  }

  /** The same for a function that waits. `what` completes "waited in vain until". */
  async waitInWindow<Args extends unknown[], Result>(
    what: string,
    work: (window: DesktopWindow, ...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    if (!this.#running) throw new Error('this Desktop is not running');
    const answer = this.#running.main.call('evaluate', work.toString(), args);
    return (await within(what, answer)) as Awaited<Result>;
  }

  /** Waits until Desktop has ended by itself, and gives its exit status. */
  async ended(): Promise<number | null | undefined> {
    const child = this.#running?.child;
    await this.#end(() => undefined);
    return child?.exitCode;
  }

  /** Quits as a user does. */
  async quit(): Promise<void> {
    await this.#end(() => this.#running?.main.notify('quit'));
  }

  /** Ends both processes without warning. */
  async kill(): Promise<void> {
    await this.#end((pid) => process.kill(-pid, 'SIGKILL'));
  }

  async #end(how: (pid: number) => void): Promise<void> {
    const child = this.#running?.child;
    if (child?.pid !== undefined && child.exitCode === null && child.signalCode === null) {
      const exited = once(child, 'exit');
      how(child.pid);
      await within('Desktop has ended', exited);
    }
    this.#running = undefined;
  }

  #installer(verb: string, ...options: string[]): Promise<unknown> {
    return this.#shared.build.installer([verb, this.#launch.app, ...options], this.#environment());
  }

  /** Nothing of the real user's reaches an instance: no home, no proxy and no keyring. */
  #environment(): NodeJS.ProcessEnv {
    const { PATH, NODE_COMPILE_CACHE } = process.env;
    return { PATH, NODE_COMPILE_CACHE, HOME: this.#launch.profile, USER: userInfo().username };
  }
}
