/// <reference lib="es2024.promise" />
import type * as Signal from '@signalapp/libsignal-client';
import type * as ZkGroup from '@signalapp/libsignal-client/dist/zkgroup/index.js';

export type { Signal };
export type Libsignal = typeof Signal;
export type Bytes = Uint8Array<ArrayBuffer>;

const packages = { '0.100': '@signalapp/libsignal-client', '0.103': 'libsignal-0.103' };

export type Version = keyof typeof packages;
export const versions = Object.keys(packages) as Version[];

export function loadLibsignal(version: Version): Promise<Libsignal> {
  return import(packages[version]) as Promise<Libsignal>;
}

export function loadZkGroup(version: Version): Promise<typeof ZkGroup> {
  return import(`${packages[version]}/dist/zkgroup/index.js`) as Promise<typeof ZkGroup>;
}

/** One device of a Signal account. */
export interface Address {
  aci: string;
  deviceId: number;
}

export function addressOf(address: Signal.ProtocolAddress): Address {
  return { aci: address.name(), deviceId: address.deviceId() };
}

export function sameAddress(a: Address | undefined, b: Address): boolean {
  return a?.aci === b.aci && a.deviceId === b.deviceId;
}
