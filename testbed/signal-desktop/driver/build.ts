// The build of pqwrap that is under test, which need not be this checkout's.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';

import type * as Library from 'pqwrap';
import type * as Layer from 'pqwrap/signal';

/** A built source tree of pqwrap. */
export interface Build {
  /** Its compiled Node package. */
  dist: string;
  library: typeof Library;
  layer: typeof Layer;
  /** Runs its `pqwrap-signal` for the current user. */
  installer(args: string[], env: NodeJS.ProcessEnv): Promise<unknown>;
}

export async function loadBuild(folder: string): Promise<Build> {
  const dist = join(folder, 'node/dist');
  if (!existsSync(join(dist, 'pqwrap.node'))) {
    throw new Error(`${folder} has no built pqwrap; run ./run build node there`);
  }
  const load = (path: string) => import(pathToFileURL(join(dist, path)).href);
  const run = (args: string[], env?: NodeJS.ProcessEnv) =>
    promisify(execFile)(process.execPath, [join(dist, 'desktop/cli.js'), ...args], { env });
  // Root must say whom it installs for, except to release 1.0, which has no such option.
  const takesUser = (await run(['--help'])).stdout.includes('--user');
  const forThisUser = takesUser ? ['--user', userInfo().username] : [];
  return {
    dist,
    library: (await load('index.js')) as typeof Library,
    layer: (await load('signal/index.js')) as typeof Layer,
    installer: (args, env) => run([...args, ...forThisUser], env),
  };
}
