// The four layers, as the testbed loads them into a client's process.
import { Device } from 'pqwrap';
import { interpose } from 'pqwrap/signal';
import type { Layer, LayerHost } from '../../testbed/layer.ts';
import type { LayerName } from '../run.ts';
import { study } from '../study.ts';

export interface LayerOptions {
  name: LayerName;
  /** For the study's keys, which it has no way to exchange. */
  seeds: [own: Uint8Array, peer: Uint8Array];
}

export type LayerEvent = { pid: number } | { kemMs: number };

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
    sealFile: (_, file) => seal(file, (kemMs) => queueMicrotask(() => report({ kemMs }))),
    openFile: open,
  };
}

// Unlike the demo's layer it reports no events, which the other three would not have to pay for.
function pqwrapLayer({ libsignal, name, home }: LayerHost, mode: 'seal' | 'session'): Layer {
  const device = Device.create({ name, home });
  return {
    libsignal: interpose(libsignal, { device, mode }),
    sealFile: (aci, file) => device.seal(aci, file),
    openFile: (sealed) => device.open(sealed).plaintext,
  };
}

export function createLayer(host: LayerHost, options: LayerOptions): Layer {
  host.report({ pid: process.pid });
  if (options.name === 'stock') return { libsignal: host.libsignal };
  return options.name === 'study' ? studyLayer(host, options) : pqwrapLayer(host, options.name);
}
