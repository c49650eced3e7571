// Lets a testbed client take its libsignal from an app, by require(), as Desktop does.
import { createRequire } from 'node:module';

import type { Layer } from '../../testbed/layer.ts';
import type { Libsignal } from '../../testbed/libsignal.ts';

export function createLayer(_host: unknown, main: string): Layer {
  return { libsignal: createRequire(import.meta.url)(main) as Libsignal };
}
