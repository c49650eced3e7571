// pqwrap as a client's layer.
import { existsSync } from 'node:fs';
import { Device } from 'pqwrap';
import type { Kem } from 'pqwrap';
import { interpose } from 'pqwrap/signal';
import type { Layer, LayerHost, LayerSpec } from './layer.ts';

export const modes = ['session', 'seal'] as const;
export type Mode = (typeof modes)[number];

export interface PqwrapOptions {
  mode?: Mode;
  kem?: Kem;
  /** In place of the client's own. */
  home?: string;
}

export function pqwrap(options: PqwrapOptions = {}): LayerSpec {
  return { module: import.meta.url, options };
}

/** Like Desktop, the client never tells the layer that it has committed. */
export function createLayer(host: LayerHost, options: PqwrapOptions): Layer {
  const { mode = 'session', kem, home = host.home } = options;
  const { libsignal, name, report } = host;
  const device = existsSync(home) ? Device.load({ home }) : Device.create({ name, kem, home });
  return {
    libsignal: interpose(libsignal, { device, mode, onEvent: report }),
    sealFile: (aci, file) => device.seal(aci, file),
    openFile: (sealed) => device.open(sealed).plaintext,
    close: () => device.close(),
  };
}

/** Opens a client's home beside it, as the command does. */
export function withDevice<T>({ home }: { home: string }, use: (device: Device) => T): T {
  const device = Device.load({ home });
  try {
    return use(device);
  } finally {
    device.close();
  }
}
