// Whom the installer works for. Under sudo, root's rights serve one purpose: to write into an app
// that only root can change. Everything else is done as the user who ran sudo.
import { existsSync, lstatSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

import { ifPresent } from '../files.ts';
import { appId } from './app.ts';

type Ids = 'getuid' | 'setuid' | 'seteuid' | 'setgid' | 'setegid' | 'setgroups';
const posix = process as Required<Pick<NodeJS.Process, Ids>> & {
  initgroups(user: number, extraGroup: number): void;
};

/** The value of an environment variable, unless it is empty. */
export function variable(name: string): string | undefined {
  return process.env[name] === '' ? undefined : process.env[name];
}

function invoker(): { uid: number; gid: number } | undefined {
  const uid = Number(variable('SUDO_UID') ?? 0);
  if (posix.getuid() !== 0 || uid === 0) return undefined;
  return { uid, gid: Number(variable('SUDO_GID') ?? uid) };
}

/** Whether this process is still root on behalf of someone else. */
export function elevated(): boolean {
  return invoker() !== undefined;
}

/** Gives up root for good, and takes on the environment that sudo hid. */
export function becomeUser(): void {
  const user = invoker();
  if (user === undefined) return;
  posix.initgroups(user.uid, user.gid);
  posix.setgid(user.gid);
  posix.setuid(user.uid);
  const account = userInfo();
  process.env.HOME = variable('SUDO_HOME') ?? account.homedir;
  process.env.USER = process.env.LOGNAME = account.username;
  // A keyring is reached through this folder.
  if (existsSync(`/run/user/${user.uid}`)) process.env.XDG_RUNTIME_DIR = `/run/user/${user.uid}`;
}

/** Reads with the user's rights. `look` must run no program: it could take root back. */
export function lookAsUser<T>(look: () => T): T {
  const user = invoker();
  if (user === undefined) return look();
  posix.initgroups(user.uid, user.gid);
  posix.setegid(user.gid);
  posix.seteuid(user.uid);
  try {
    return look();
  } finally {
    posix.seteuid(0);
    posix.setegid(0);
    posix.setgroups([0]);
  }
}

/** Whether nobody but root can change what is in `folder`, or where its path leads. */
export function onlyRootControls(folder: string, stickySuffices = false): boolean {
  const found = ifPresent(() => lstatSync(folder));
  if (found !== undefined) {
    const shared = (found.mode & (found.gid === 0 ? 0o002 : 0o022)) !== 0;
    const sticky = stickySuffices && (found.mode & 0o1000) !== 0;
    if (found.uid !== 0 || !found.isDirectory() || (shared && !sticky)) return false;
  }
  return folder === '/' || onlyRootControls(dirname(folder), found !== undefined);
}

function baseFolder(name: string, fallback: string): string {
  const folder = variable(name);
  return folder !== undefined && isAbsolute(folder) ? folder : join(homedir(), fallback);
}

export function dataFolder(): string {
  return baseFolder('XDG_DATA_HOME', '.local/share');
}

export function configFolder(): string {
  return baseFolder('XDG_CONFIG_HOME', '.config');
}

/** Where this user's settings for the app at `root` are kept. */
export function settingsPath(root: string): string {
  return join(configFolder(), 'pqwrap-signal', `${appId(root)}.json`);
}
