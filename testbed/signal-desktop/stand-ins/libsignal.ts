// Gives Desktop the instance's own libsignal, and bridges the one change between their versions.
import { appendFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

import type { Libsignal, Signal } from '../../libsignal.ts';

export const LIBSIGNAL = '@signalapp/libsignal-client';

/** Loads libsignal, or one of its subpaths, from an instance's app folder. */
export function libsignalOf(app: string): (request: string) => unknown {
  const require = createRequire(join(app, 'package.json'));
  const loaded = new Map<string, unknown>();
  return (request) => {
    if (!loaded.has(request)) loaded.set(request, require(require.resolve(request)));
    return loaded.get(request);
  };
}

/** The calls that take our own address as their third argument since libsignal 0.9x. */
const WITH_LOCAL_ADDRESS = [
  'processPreKeyBundle',
  'signalEncrypt',
  'signalDecrypt',
  'signalDecryptPreKey',
] as const;

type Call = (...args: unknown[]) => Promise<unknown>;

/**
 * Desktop 7.83 was written for a libsignal that took no local address. This adds it above the
 * layer, where a later Desktop passes it itself. The identity store says which of our two
 * identities a call is for. A call that already has the address passes unchanged.
 */
export function withLocalAddresses(
  libsignal: Libsignal,
  addressOf: (identity: Signal.PublicKey) => [serviceId: string, deviceId: number],
): Libsignal {
  const adapted = WITH_LOCAL_ADDRESS.map((name): [string, Call] => [
    name,
    async (first, remote, ...stores) => {
      const call = libsignal[name] as Call;
      if (stores[0] instanceof libsignal.ProtocolAddress) return call(first, remote, ...stores);
      const identity = await (stores[1] as Signal.IdentityKeyStore).getIdentityKey();
      const local = libsignal.ProtocolAddress.new(...addressOf(identity.getPublicKey()));
      return call(first, remote, local, ...stores);
    },
  ]);
  return { ...libsignal, ...Object.fromEntries(adapted) };
}

export interface DeviceAddress {
  serviceId: string;
  deviceId: number;
}

/** One line of a wiretap. */
export interface Tapped {
  /** Padded, in base64. */
  content: string;
  from: DeviceAddress;
  /** Absent if it went by sender key. */
  to?: DeviceAddress | undefined;
}

type Address = Signal.ProtocolAddress;

function plain(address: Address): DeviceAddress {
  return { serviceId: address.name(), deviceId: address.deviceId() };
}

interface Addon {
  SessionCipher_EncryptMessage: (
    content: Uint8Array,
    to: Address,
    from: Address,
    ...rest: unknown[]
  ) => unknown;
  GroupCipher_EncryptMessage: (
    from: Address,
    id: unknown,
    content: Uint8Array,
    ...rest: unknown[]
  ) => unknown;
}

/**
 * Records all that Signal's own encryption is given, which is what an attacker who has broken it
 * reads. It listens at libsignal's addon, beneath the layer, and must start before libsignal loads.
 */
export function startWiretap(app: string, file: string): void {
  const entry = createRequire(join(app, 'package.json')).resolve(LIBSIGNAL);
  const loadAddon = createRequire(entry)('node-gyp-build') as (folder: string) => Addon;
  const addon = loadAddon(join(dirname(entry), '..'));
  const { SessionCipher_EncryptMessage: pairwise, GroupCipher_EncryptMessage: bySenderKey } = addon;
  const record = (bytes: Uint8Array, from: Address, to?: Address) => {
    const content = Buffer.from(bytes).toString('base64');
    const line: Tapped = { content, from: plain(from), to: to && plain(to) };
    appendFileSync(file, `${JSON.stringify(line)}\n`);
  };
  addon.SessionCipher_EncryptMessage = (content, to, from, ...rest) => {
    record(content, from, to);
    return pairwise(content, to, from, ...rest);
  };
  addon.GroupCipher_EncryptMessage = (from, id, content, ...rest) => {
    record(content, from);
    return bySenderKey(from, id, content, ...rest);
  };
}
