import { createRequire } from 'node:module';
import { join } from 'node:path';

import { Device } from '../../index.ts';
import { interpose } from '../../signal/index.ts';
import { Failure, Status, asFailure } from '../failure.ts';
import { parseObject } from '../files.ts';
import { ENTRY, LIBSIGNAL, STOCK_ENTRY } from '../hook.ts';
import type { Libsignal } from '../host/start.ts';
import type { App } from './app.ts';
import { hookedFolder } from './layer.ts';

function load(folder: string, hooked: boolean): Libsignal {
  const require = createRequire(join(folder, 'package.json'));
  const entry = require.resolve(LIBSIGNAL);
  if (!entry.endsWith(`/${ENTRY}`)) throw new Error(`its entry file is not ${ENTRY}`);
  return require(hooked ? entry.slice(0, -ENTRY.length) + STOCK_ENTRY : entry) as Libsignal;
}

function replacedExports(stock: Libsignal): string[] {
  const device = Device.create();
  try {
    const wrapped: Libsignal = interpose(stock, { device });
    return Object.keys(stock).filter((name) => wrapped[name] !== stock[name]);
  } finally {
    device.close();
  }
}

/**
 * Tries the layer on the app's own libsignal, and names the exports that it replaces. That runs
 * the app's code, so it is never done as root on a user's behalf. `App.withModules` says what
 * `scratch` must be.
 */
export function probe(app: App, scratch: string): string[] {
  const { type, version } = parseObject(app.read('package.json'));
  const refusal = (reason: string) =>
    new Failure(
      Status.rejected,
      `libsignal ${String(version)} in ${app.root} ${reason}`,
      'the layer knows the interface of libsignal 0.100 to 0.103; upgrade Signal or pqwrap',
    );
  if (type !== 'module') throw refusal('is too old');
  const hooked = hookedFolder(app) !== undefined;
  // A full disk is no fault of libsignal's, so only the trial itself leads to a refusal.
  return app.withModules(scratch, (folder) => {
    try {
      return replacedExports(load(folder, hooked));
    } catch (error) {
      throw refusal(`cannot take the layer: ${asFailure(error).message.replace(/\n.*/s, '')}`);
    }
  });
}
