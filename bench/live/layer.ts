// The four layers, as the testbed loads them into a client's process.
import { Device } from 'pqwrap';
import { interpose } from 'pqwrap/signal';
import type * as Devices from '../../node/src/device.ts';
import type * as Native from '../../node/src/native.ts';
import type { Bytes } from '../../testbed/libsignal.ts';
import type { Layer, LayerHost } from '../../testbed/layer.ts';
import type { LayerName } from '../run.ts';
import { study } from '../study.ts';
import type { Split } from '../study.ts';

// The package's own streams are asynchronous, which would add more than the work that is timed.
const inner = (file: string) => new URL(file, import.meta.resolve('pqwrap')).href;
const { handleOf } = (await import(inner('device.js'))) as typeof Devices;
const { addon } = (await import(inner('native.js'))) as typeof Native;

export interface LayerOptions {
  name: LayerName;
  /** For the study's keys, which it has no way to exchange. */
  seeds: [own: Uint8Array, peer: Uint8Array];
}

export type LayerEvent = { pid: number } | Split;

export const phoneId = 1;

function studyLayer({ libsignal, report }: LayerHost, { seeds }: LayerOptions): Layer {
  const { seal, open } = study(...seeds);
  return {
    libsignal: {
      ...libsignal,
      signalEncrypt: (content, to, ...rest) =>
        libsignal.signalEncrypt(to.deviceId() === phoneId ? content : seal(content), to, ...rest),
      signalDecrypt: async (...args) => open(await libsignal.signalDecrypt(...args)),
      signalDecryptPreKey: async (...args) => open(await libsignal.signalDecryptPreKey(...args)),
    },
    sealFile: (_, file) => seal(file, (split) => queueMicrotask(() => report(split))),
    openFile: open,
  };
}

/** The two steps that `seal` takes for a long file, each timed by itself. */
function sealInSteps(device: Device, aci: string, file: Bytes, report: LayerHost['report']): Bytes {
  const start = performance.now();
  const stream = addon.sealStream(handleOf(device), aci, undefined);
  const keyed = performance.now();
  const sealed = addon.finishEncrypting(stream, file);
  const split: Split = { kemMs: keyed - start, bulkMs: performance.now() - keyed };
  addon.close(stream);
  queueMicrotask(() => report(split));
  return sealed;
}

// Unlike the demo's layer it reports no events, which the other three would not have to pay for.
function pqwrapLayer(
  { libsignal, name, home, report }: LayerHost,
  mode: 'seal' | 'session',
): Layer {
  const device = Device.create({ name, home });
  return {
    libsignal: interpose(libsignal, { device, mode }),
    sealFile: (aci, file) =>
      file.length === 0 ? device.seal(aci, file) : sealInSteps(device, aci, file, report),
    openFile: (sealed) => device.open(sealed).plaintext,
  };
}

export function createLayer(host: LayerHost, options: LayerOptions): Layer {
  host.report({ pid: process.pid });
  if (options.name === 'stock') return { libsignal: host.libsignal };
  return options.name === 'study' ? studyLayer(host, options) : pqwrapLayer(host, options.name);
}
