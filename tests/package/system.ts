// A tiny Debian in a folder of the test's own, for the real dpkg to install into. It has a shell,
// the libraries that our package depends on, and no Node.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';

import { makeCheckout, newPlainFolder, pack, write } from '../desktop/apps.ts';

export const APP = '/opt/Signal';
const PROGRAMS = ['sh', 'env', 'dirname', 'readlink', 'update-desktop-database'];
const LIBRARIES = ['libsqlite3.so.0', 'libm.so.6', 'libdl.so.2', 'libpthread.so.0', 'librt.so.1'];
const PATH = '/usr/sbin:/usr/bin:/sbin:/bin';

// The mounts end with the command, and the installer's lock is apart from other tests'.
const ISOLATED = `mount -t proc proc "$0/proc" && mount --bind /dev/null "$0/dev/null" && exec "$@"`;

export const canIsolate =
  process.getuid?.() === 0 &&
  spawnSync('dpkg', ['--version']).status === 0 &&
  spawnSync('unshare', ['--mount', '--net', '--mount-proc', 'true']).status === 0;

function output(program: string, ...args: string[]): string {
  return execFileSync(program, args, { encoding: 'utf8', env: { PATH } });
}

function control(name: string, version: string): string {
  return `Package: ${name}\nVersion: ${version}\nArchitecture: all\nMaintainer: tests\nDescription: stand-in\n`;
}

/** A package laid out as Signal's is. `alter` may change its app before it is packed. */
export async function makeSignalDeb(version: string, alter?: (app: string) => void) {
  const stage = newPlainFolder();
  const checkout = makeCheckout({ version });
  await pack(checkout, stage + APP);
  fs.rmSync(checkout, { recursive: true });
  alter?.(stage + APP);
  write(
    join(stage, 'usr/share/applications/signal-desktop.desktop'),
    `[Desktop Entry]\nType=Application\nName=Signal\nExec=${APP}/signal-desktop %U\nMimeType=x-scheme-handler/sgnl;\n`,
  );
  write(join(stage, 'DEBIAN/control'), control('signal-desktop', version));
  output('dpkg-deb', '--root-owner-group', '-Znone', '--build', stage, `${stage}.deb`);
  return { deb: `${stage}.deb`, app: stage + APP };
}

export interface Result {
  status: number | null;
  /** Both streams, as on a terminal. */
  output: string;
}

export class System {
  readonly root = newPlainFolder();
  /** The user's folder, which has the same path inside the system and outside it. */
  readonly home = join(newPlainFolder(), 'home');
  readonly uid: number;

  /** `uid` is that of the one user, who may be root. */
  constructor(uid: number) {
    this.uid = uid;
    for (const folder of ['bin', 'lib', 'lib64']) {
      fs.mkdirSync(this.path(`/usr/${folder}`), { recursive: true });
      fs.symlinkSync(`usr/${folder}`, this.path(`/${folder}`));
    }
    for (const folder of [
      '/proc',
      '/tmp',
      '/var/lib/dpkg/updates',
      '/var/lib/dpkg/info',
      this.home,
    ]) {
      fs.mkdirSync(this.path(folder), { recursive: true });
    }
    fs.chmodSync(this.path('/tmp'), 0o1777);
    fs.chownSync(this.path(this.home), uid, uid);
    fs.symlinkSync(this.path(this.home), this.home);
    write(this.path('/dev/null'), '');
    write(
      this.path('/etc/passwd'),
      `user:x:${uid}:${uid}::${this.home}:/bin/sh\nroot:x:0:0::/root:/bin/sh\n`,
    );
    write(this.path('/etc/group'), `root:x:0:\n`);
    const installed = (name: string) =>
      `${control(name, output('dpkg-query', '-Wf${Version}', name))}Status: install ok installed\n`;
    const needed = ['libc6', 'libedit2', 'libsqlite3-0'];
    write(this.path('/var/lib/dpkg/status'), needed.map(installed).join('\n'));
    for (const name of needed) write(this.path(`/var/lib/dpkg/info/${name}.list`), '');
    this.#copyPrograms();
  }

  /** Where a path of this system is, seen from outside. */
  path(inside: string): string {
    return this.root + inside;
  }

  /** Runs dpkg on this system alone. Its maintainer scripts run with the system as their root. */
  dpkg(...args: string[]): Result {
    return this.#isolated([
      'dpkg',
      `--root=${this.root}`,
      `--log=${this.path('/dpkg.log')}`,
      ...args,
    ]);
  }

  /** As root, with what sudo would tell of the user. */
  sudo(...command: string[]): Result {
    return this.#isolated(['chroot', this.root, ...command], {
      HOME: '/root',
      SUDO_UID: String(this.uid),
    });
  }

  asUser(...command: string[]): Result {
    const user = `--userspec=${this.uid}:${this.uid}`;
    return this.#isolated(['chroot', user, this.root, ...command], { HOME: this.home });
  }

  #isolated(command: string[], env: NodeJS.ProcessEnv = {}): Result {
    const args = ['--mount', '--net', 'sh', '-c', `exec 2>&1; ${ISOLATED}`, this.root, ...command];
    const { status, stdout } = spawnSync('unshare', args, {
      env: { PATH, ...env },
      encoding: 'utf8',
    });
    return { status, output: stdout };
  }

  #copyPrograms(): void {
    const programs = PROGRAMS.map((name) => `/usr/bin/${name}`);
    const needed = [...new Set(output('ldd', ...programs).match(/\/\S+(?= \()/g))];
    const libc = needed.find((path) => path.includes('/libc.so'));
    assert.ok(libc !== undefined);
    for (const path of [
      ...programs,
      ...needed,
      ...LIBRARIES.map((name) => join(dirname(libc), name)),
    ]) {
      write(this.path(path), fs.readFileSync(path), 0o755);
    }
  }
}

/** The output of a command that must have succeeded. */
export function must({ status, output }: Result): string {
  assert.equal(status, 0, output);
  return output;
}
