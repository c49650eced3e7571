// Sends all Content as libsignal's PlaintextContent, which nothing encrypts or authenticates.
import type { Layer, LayerHost } from '../../../testbed/layer.ts';
import type { Bytes } from '../../../testbed/libsignal.ts';

const plaintextMarker = 0xc0;

export function createLayer({ libsignal }: LayerHost): Layer {
  const signalEncrypt = (padded: Bytes) => {
    const content = libsignal.PlaintextContent.deserialize(
      Uint8Array.of(plaintextMarker, ...padded),
    );
    return Promise.resolve(content.asCiphertextMessage());
  };
  return { libsignal: { ...libsignal, signalEncrypt } };
}
