// The seam between a client and whatever sits between it and libsignal.
import type { Bytes, Libsignal } from './libsignal.ts';

export interface Layer {
  /** What the client uses in place of libsignal's own exports. */
  libsignal: Libsignal;
  /** Encrypts a whole file for an account, before Signal's attachment cipher does. */
  sealFile?(aci: string, file: Bytes): Bytes;
  openFile?(sealed: Bytes): Bytes;
  close?(): void;
}

/** What a client knows beyond bytes and addresses. Undefined means that it does not know. */
export interface HostFacts {
  self(): { account: string; phoneIdentity: string };
  person(serviceId: string):
    | {
        account: string | undefined;
        phoneIdentity: string | undefined;
        name: string | undefined;
        accepted: boolean;
      }
    | undefined;
  group(groupId: string): { members: string[]; title: string } | undefined;
}

export interface LayerHost {
  libsignal: Libsignal;
  /** The user's name. */
  name: string;
  /** A path for the layer's state. It lasts across restarts, and nothing is there at first. */
  home: string;
  /** Absent if the client was started without them. */
  facts: HostFacts | undefined;
  /** Passes an event of the layer's own on to whoever runs the client. */
  report: (event: unknown) => void;
}

/**
 * Names a layer in a form that can be sent to another process: the URL of a module that exports
 * `createLayer(host, options)`, and those options.
 */
export interface LayerSpec {
  module: string;
  options?: unknown;
}

interface LayerModule {
  createLayer(host: LayerHost, options: unknown): Layer | Promise<Layer>;
}

/** Given no spec, the client is a stock one. */
export async function loadLayer(spec: LayerSpec | undefined, host: LayerHost): Promise<Layer> {
  if (!spec) return { libsignal: host.libsignal };
  const module = (await import(spec.module)) as LayerModule;
  return module.createLayer(host, spec.options);
}
