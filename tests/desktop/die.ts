// Loaded with --import. Kills the process just before it renames a file to DIE_BEFORE, or just
// after it has renamed one to DIE_AFTER. Each is the end of a path.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const { renameSync } = fs;

function dieAt(ending: string | undefined, path: fs.PathLike): void {
  if (ending !== undefined && path.toString().endsWith(ending)) {
    process.kill(process.pid, 'SIGKILL');
  }
}

fs.renameSync = (from, to) => {
  dieAt(process.env.DIE_BEFORE, to);
  renameSync(from, to);
  dieAt(process.env.DIE_AFTER, to);
};
syncBuiltinESMExports();
