// pqwrap as a client's layer.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type * as Core from 'pqwrap';
import type * as SignalLayer from 'pqwrap/signal';
import type { Layer, LayerHost, LayerSpec } from './layer.ts';

export const modes = ['session', 'seal'] as const;
export type Mode = (typeof modes)[number];

export interface PqwrapOptions {
  mode?: Mode;
  kem?: Core.Kem;
  /** In place of the client's own. */
  home?: string;
  /** A built checkout of release 1.0, to run in place of this one. */
  release1?: string | undefined;
}

/** Set this to such a checkout, and every scenario runs on 1.0: that shows which ones it fails. */
const underTest = process.env.PQWRAP_UNDER_TEST;

function packageOf({ release1 = underTest }: PqwrapOptions) {
  const load = createRequire(release1 ? join(resolve(release1), 'package.json') : import.meta.url);
  return {
    ...(load('pqwrap') as typeof Core),
    ...(load('pqwrap/signal') as typeof SignalLayer),
    takesFacts: !release1,
  };
}

export function pqwrap(options: PqwrapOptions = {}): LayerSpec {
  return { module: import.meta.url, options };
}

/** The checkout of release 1.0 that a client with this layer runs, if it runs one. */
export function release1Of(layer: LayerSpec | undefined): string | undefined {
  const options = layer?.module === import.meta.url ? (layer.options as PqwrapOptions) : {};
  return options.release1 ?? underTest;
}

/** Like Desktop, the client never tells the layer that it has committed. */
export function createLayer(host: LayerHost, options: PqwrapOptions): Layer {
  const { mode = 'session', kem, home = host.home } = options;
  const { libsignal, name, report } = host;
  const { Device, interpose, takesFacts } = packageOf(options);
  const device = existsSync(home) ? Device.load({ home }) : Device.create({ name, kem, home });
  return {
    libsignal: interpose(libsignal, {
      device,
      mode,
      onEvent: report,
      ...(takesFacts && { host: host.facts }),
    }),
    sealFile: (aci, file) => device.seal(aci, file),
    openFile: (sealed) => device.open(sealed).plaintext,
    close: () => device.close(),
  };
}

/** Opens a client's home beside it, as the command of the release that it runs does. */
export function withDevice<T>(
  { home, layer }: { home: string; layer?: LayerSpec | undefined },
  use: (device: Core.Device) => T,
): T {
  const device = packageOf({ release1: release1Of(layer) }).Device.load({ home });
  try {
    return use(device);
  } finally {
    device.close();
  }
}
