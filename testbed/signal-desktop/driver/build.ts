// The build of pqwrap that is under test, which need not be this checkout's.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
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
  /** Runs its `pqwrap-signal`. */
  installer(args: string[], env: NodeJS.ProcessEnv): Promise<unknown>;
}

export async function loadBuild(folder: string): Promise<Build> {
  const dist = join(folder, 'node/dist');
  if (!existsSync(join(dist, 'pqwrap.node'))) {
    throw new Error(`${folder} has no built pqwrap; run ./run build node there`);
  }
  const load = (path: string) => import(pathToFileURL(join(dist, path)).href);
  return {
    dist,
    library: (await load('index.js')) as typeof Library,
    layer: (await load('signal/index.js')) as typeof Layer,
    installer: (args, env) =>
      promisify(execFile)(process.execPath, [join(dist, 'desktop/cli.js'), ...args], { env }),
  };
}
