// Whom the installer works for. Root's rights serve one purpose: to write into an app that only
// root can change. Everything else is done as the user who runs Signal.
import { existsSync, lstatSync, readdirSync, realpathSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

import { Failure, Status } from '../failure.ts';
import { ifPresent } from '../files.ts';
import { appId } from './app.ts';
import { ask, onTerminal } from './terminal.ts';

type Ids = 'getuid' | 'setuid' | 'seteuid' | 'setgid' | 'setegid' | 'setgroups';
const posix = process as Required<Pick<NodeJS.Process, Ids>> & {
  initgroups(user: number, extraGroup: number): void;
};

/** An account of this machine. */
export interface User {
  readonly uid: number;
  readonly gid: number;
  readonly name: string;
  readonly home: string;
}

/** The value of an environment variable, unless it is empty. */
export function variable(name: string): string | undefined {
  return process.env[name] === '' ? undefined : process.env[name];
}

export function isRoot(): boolean {
  return posix.getuid() === 0;
}

/** Only for root. Node can look up no account but the effective one. */
export function findUser(nameOrId: string | number): User | undefined {
  try {
    posix.seteuid(/^\d+$/.test(String(nameOrId)) ? Number(nameOrId) : nameOrId);
    const { uid, gid, username, homedir } = userInfo();
    return { uid, gid, name: username, home: homedir };
  } catch {
    return undefined;
  } finally {
    posix.seteuid(0);
  }
}

function requireUser(nameOrId: string): User {
  const user = findUser(nameOrId);
  if (user !== undefined) return user;
  throw new Failure(Status.usage, `this machine has no user ${nameOrId}`);
}

/** Who became root, as sudo and run0, doas, or pkexec tell it. */
function invoker(): User | undefined {
  const told = ['SUDO_UID', 'DOAS_USER', 'PKEXEC_UID'].flatMap((name) => variable(name) ?? []);
  const user = told.map(requireUser).find(({ uid }) => uid !== 0);
  if (user === undefined || String(user.uid) !== variable('SUDO_UID')) return user;
  const gid = Number(variable('SUDO_GID') ?? user.gid);
  return { ...user, gid, home: variable('SUDO_HOME') ?? user.home };
}

/** The user that root has named or has been started by. For anyone but root there is none. */
export function knownUser(named: string | undefined): User | undefined {
  if (isRoot()) return named === undefined ? invoker() : requireUser(named);
  if (named === undefined || [userInfo().username, String(posix.getuid())].includes(named)) return;
  throw new Failure(Status.usage, `only root can act for ${named}`);
}

/** For plain root. An install for root by mistake leaves a Signal that nobody else can start. */
export function askWhoRunsSignal(): User {
  if (!onTerminal()) {
    const hint = 'name that user with --user NAME, or give --user root if Signal runs as root';
    throw new Failure(Status.usage, 'as root, it is not known who runs Signal', hint);
  }
  for (;;) {
    const user = findUser(ask('Which user of this machine runs Signal?'));
    if (user !== undefined) return user;
    process.stderr.write('There is no such user.\n');
  }
}

/** Whether this process is still root, on behalf of someone else. */
export function actsFor(user: User | undefined): user is User {
  return user !== undefined && user.uid !== 0 && isRoot();
}

/** Gives up root for good, and takes on the environment that sudo and its like hide. */
export function become(user: User | undefined): void {
  if (!actsFor(user)) return;
  posix.initgroups(user.uid, user.gid);
  posix.setgid(user.gid);
  posix.setuid(user.uid);
  process.env.HOME = user.home;
  process.env.USER = process.env.LOGNAME = user.name;
  // A keyring is reached through this folder.
  if (existsSync(`/run/user/${user.uid}`)) process.env.XDG_RUNTIME_DIR = `/run/user/${user.uid}`;
}

/** Reads with the user's rights. `look` must run no program: it could take root back. */
export function lookAs<T>(user: User | undefined, look: () => T): T {
  if (!actsFor(user)) return look();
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

function othersCanWrite({ gid, mode }: { gid: number; mode: number }): boolean {
  return (mode & (gid === 0 ? 0o002 : 0o022)) !== 0;
}

/** Whether nobody but root can change what is in `folder`, or where its path leads. */
export function onlyRootControls(folder: string, stickySuffices = false): boolean {
  const found = ifPresent(() => lstatSync(folder));
  if (found !== undefined) {
    const sticky = stickySuffices && (found.mode & 0o1000) !== 0;
    if (found.uid !== 0 || !found.isDirectory() || (othersCanWrite(found) && !sticky)) return false;
  }
  return folder === '/' || onlyRootControls(dirname(folder), found !== undefined);
}

/** A path under `folder` that anyone but root can change, or that is a link out of it. */
export function findNotRoots(folder: string, top = folder): string | undefined {
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const found = lstatSync(path);
    if (found.isSymbolicLink()) {
      if (ifPresent(() => realpathSync(path))?.startsWith(`${top}/`) !== true) return path;
    } else if (found.uid !== 0 || othersCanWrite(found)) {
      return path;
    } else if (found.isDirectory()) {
      const within = findNotRoots(path, top);
      if (within !== undefined) return within;
    }
  }
  return undefined;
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
