import { toFailure } from '../failure.ts';
import type { Signal } from '../libsignal.ts';
import { fetchJson, fromBase64 } from './connection.ts';
import type { Context } from './context.ts';
import type { Table } from './database.ts';

interface PublishedKey {
  keyId: number;
  publicKey: string;
  signature: string;
}

interface PublishedDevice {
  deviceId: number;
  registrationId: number;
  preKey: Omit<PublishedKey, 'signature'> | null;
  signedPreKey: PublishedKey;
  pqPreKey: PublishedKey;
}

export interface Destination {
  address: Signal.ProtocolAddress;
  registrationId: number;
}

// One answer can name stale devices and the next missing ones, so the third attempt must do.
const maxAttempts = 3;

/** Which devices each account has, and the Signal sessions with them. */
export class Sessions {
  readonly #context: Context;
  readonly #devices: Table<number[]>;

  constructor(context: Context) {
    this.#context = context;
    this.#devices = context.database.table('devices');
  }

  /** An account's devices but this one, each with a session. Call it in a transaction. */
  async destinations(serviceId: string): Promise<Destination[]> {
    const { signal, store } = this.#context;
    const destinations = [];
    for (const deviceId of this.#devices.get(serviceId) ?? (await this.#discover(serviceId))) {
      const address = signal.ProtocolAddress.new(serviceId, deviceId);
      const session = await store.getSession(address);
      const registrationId = session?.hasCurrentState()
        ? session.remoteRegistrationId()
        : await this.#start(address);
      destinations.push({ address, registrationId });
    }
    return destinations;
  }

  /** Ends a session: if a ratchet key is given, only one that still uses that key. */
  async archive(address: Signal.ProtocolAddress, ratchetKey?: Signal.PublicKey): Promise<boolean> {
    const { store } = this.#context;
    const session = await store.getSession(address);
    if (!session || (ratchetKey && !session.currentRatchetKeyMatches(ratchetKey))) return false;
    session.archiveCurrentState();
    await store.saveSession(address, session);
    return true;
  }

  /** Runs `send` again whenever the server answers that an account's devices have changed. */
  async withCurrentDevices(send: () => Promise<void>): Promise<void> {
    const { signal, database } = this.#context;
    for (let attempt = 1; ; attempt++) {
      try {
        await send();
        return;
      } catch (error) {
        const mismatched = toFailure(error).code === signal.ErrorCode.MismatchedDevices;
        if (!mismatched || attempt === maxAttempts) throw error;
        await database.transact(async () => {
          for (const entry of (error as Signal.MismatchedDevicesError).entries) {
            await this.#correct(entry);
          }
        });
      }
    }
  }

  async #correct(entry: Signal.MismatchedDevicesEntry): Promise<void> {
    const serviceId = entry.account.getServiceIdString();
    const kept = (this.#devices.get(serviceId) ?? []).filter(
      (id) => !entry.extraDevices.includes(id),
    );
    this.#devices.put(serviceId, [...new Set([...kept, ...entry.missingDevices])]);
    for (const deviceId of [...entry.staleDevices, ...entry.extraDevices]) {
      await this.archive(this.#context.signal.ProtocolAddress.new(serviceId, deviceId));
    }
  }

  async #discover(serviceId: string): Promise<number[]> {
    const { self } = this.#context;
    const { devices } = await this.#fetchKeys(serviceId, '*');
    const others = devices
      .map(({ deviceId }) => deviceId)
      .filter((deviceId) => serviceId !== self.name() || deviceId !== self.deviceId());
    this.#devices.put(serviceId, others);
    return others;
  }

  /** Returns the device's registration id. */
  async #start(address: Signal.ProtocolAddress): Promise<number> {
    const { signal, self, store } = this.#context;
    const { identityKey, devices } = await this.#fetchKeys(address.name(), address.deviceId());
    const [{ registrationId, deviceId, preKey, signedPreKey, pqPreKey }] = devices;
    const curveKey = (text: string) => signal.PublicKey.deserialize(fromBase64(text));
    const bundle = signal.PreKeyBundle.new(
      registrationId,
      deviceId,
      preKey?.keyId ?? null,
      preKey && curveKey(preKey.publicKey),
      signedPreKey.keyId,
      curveKey(signedPreKey.publicKey),
      fromBase64(signedPreKey.signature),
      curveKey(identityKey),
      pqPreKey.keyId,
      signal.KEMPublicKey.deserialize(fromBase64(pqPreKey.publicKey)),
      fromBase64(pqPreKey.signature),
    );
    await signal.processPreKeyBundle(bundle, address, self, store, store);
    return registrationId;
  }

  #fetchKeys(serviceId: string, device: number | '*') {
    return fetchJson<{ identityKey: string; devices: [PublishedDevice, ...PublishedDevice[]] }>(
      this.#context.chat,
      { verb: 'GET', path: `/v2/keys/${serviceId}/${device}` },
    );
  }
}
