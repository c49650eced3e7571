// Fails to encrypt any text that names an HTTP status, such as "fail 508", so many times.
import { dataMessageOf, decodePadded } from '../../../testbed/content.ts';
import type { Layer, LayerHost } from '../../../testbed/layer.ts';

export function createLayer({ libsignal }: LayerHost, attempts: number): Layer {
  const failures = new Map<string, number>();
  const signalEncrypt: Layer['libsignal']['signalEncrypt'] = (padded, to, ...rest) => {
    const body = dataMessageOf(decodePadded(padded))?.body ?? '';
    const failed = failures.get(body) ?? 0;
    if (!body.startsWith('fail ') || to.deviceId() !== 2 || failed === attempts) {
      return libsignal.signalEncrypt(padded, to, ...rest);
    }
    failures.set(body, failed + 1);
    const httpError = { code: Number(body.slice('fail '.length)) };
    return Promise.reject(Object.assign(new Error(body), { httpError }));
  };
  return { libsignal: { ...libsignal, signalEncrypt } };
}
