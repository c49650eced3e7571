/// <reference lib="es2024.promise" />
import type * as Signal from '@signalapp/libsignal-client';
import type * as Groups from '@signalapp/libsignal-client/dist/zkgroup/index.js';

export type { Signal };
export type Libsignal = typeof Signal;
export type ZkGroup = typeof Groups;
export type Bytes = Uint8Array<ArrayBuffer>;

const packages = { '0.100': '@signalapp/libsignal-client', '0.103': 'libsignal-0.103' };

export type Version = keyof typeof packages;
export const versions = Object.keys(packages) as Version[];

export function loadLibsignal(version: Version): Promise<Libsignal> {
  return import(packages[version]) as Promise<Libsignal>;
}

export function loadZkGroup(version: Version): Promise<ZkGroup> {
  return import(`${packages[version]}/dist/zkgroup/index.js`) as Promise<ZkGroup>;
}

/** Content names a group by its master key, and everything else by this id. */
export function groupIdOf({ GroupMasterKey, GroupSecretParams }: ZkGroup, masterKey: Bytes): Bytes {
  const secret = GroupSecretParams.deriveFromMasterKey(new GroupMasterKey(masterKey));
  return secret.getPublicParams().getGroupIdentifier().serialize();
}

/** One device of a Signal account. */
export interface Address {
  /** For a copy that is sent to someone's number, this holds their phone-number identity. */
  aci: string;
  deviceId: number;
}

export function addressOf(address: Signal.ProtocolAddress): Address {
  return { aci: address.name(), deviceId: address.deviceId() };
}

export function sameAddress(a: Address | undefined, b: Address): boolean {
  return a?.aci === b.aci && a.deviceId === b.deviceId;
}
