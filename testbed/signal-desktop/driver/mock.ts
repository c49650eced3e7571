// The checkout's own mock server, which speaks the same API as its Desktop.
import { createRequire } from 'node:module';
import { join } from 'node:path';

import type * as Current from '@signalapp/mock-server';

import { requireIsolation } from '../isolation.ts';
import { Mailbox } from '../../server/mailbox.ts';
import type { Socket } from '../../server/mailbox.ts';

/** In all that the driver uses, it has the types of the version that this project depends on. */
export type Mock = typeof Current;
export type { Device, Group, PrimaryDevice, StorageState } from '@signalapp/mock-server';

const REMOTE_CONFIG = {
  'desktop.senderKey.retry': 'true',
  'global.groupsv2.groupSizeHardLimit': '64',
  'global.groupsv2.maxGroupSize': '32',
};
const WEEK_MS = 7 * 24 * 3600 * 1000;

/** Flips a bit in the MAC that ends a message of Signal's ratchet. */
function damage(ciphertext: Buffer): void {
  const last = ciphertext.length - 1;
  ciphertext.writeUInt8(ciphertext.readUInt8(last) ^ 1, last);
}

/** Signal's server on loopback, with queues that keep an envelope until it is acknowledged. */
export class LocalServer {
  readonly mock: Mock;
  readonly api: Current.Server;
  /** How many envelopes clients have handed over, one for each destination device. */
  accepted = 0;
  readonly #toDamage = new Set<Current.Device>();
  readonly #off = new Set<Current.Device>();
  readonly #mailboxes = new Map<Current.Device, Mailbox>();

  static async start(checkout: string, folder: string): Promise<LocalServer> {
    requireIsolation();
    const mock = createRequire(join(checkout, 'package.json'))('@signalapp/mock-server') as Mock;
    const server = new LocalServer(mock, folder);
    await server.api.listen(0, '127.0.0.1');
    return server;
  }

  private constructor(mock: Mock, folder: string) {
    this.mock = mock;
    this.api = new mock.Server({
      cdn3Path: join(folder, 'cdn'),
      updates2Path: folder,
      timeout: WEEK_MS,
    });
    for (const [name, value] of Object.entries(REMOTE_CONFIG)) {
      this.api.setRemoteConfig(name, { enabled: true, value });
    }
    const handleMessage = this.api.handleMessage.bind(this.api);
    Object.assign(this.api, {
      handleMessage: (...args: Parameters<typeof handleMessage>) => {
        const [, , , to, ciphertext] = args;
        this.accepted++;
        if (this.#off.has(to)) return Promise.resolve();
        if (this.#toDamage.delete(to)) damage(ciphertext);
        return handleMessage(...args);
      },
      send: (to: Current.Device, envelope: Buffer<ArrayBuffer>) => {
        this.#mailbox(to).post(envelope);
        return Promise.resolve();
      },
      addWebSocket: (device: Current.Device, socket: Socket) => {
        this.#mailbox(device).attach(socket);
        return Promise.resolve();
      },
      removeWebSocket: (device: Current.Device, socket: Socket) =>
        this.#mailbox(device).detach(socket),
    });
  }

  /** Desktop's configuration for this server. It replaces every host that the defaults name. */
  async configuration(): Promise<object> {
    const url = `https://127.0.0.1:${this.api.address().port}`;
    const hosts = ['server', 'sfu', 'directory', 'updates', 'contentProxy'];
    const pages = ['challenge', 'registrationChallenge'];
    return {
      ...(await this.mock.loadCertificates()),
      ...Object.fromEntries([...hosts, ...pages].map((name) => [`${name}Url`, url])),
      storageUrl: `${url}/storageService`,
      resourcesUrl: `${url}/updates2`,
      cdn: { 0: url, 2: url, 3: `${url}/cdn3` },
      updatesEnabled: false,
      ciMode: 'full',
      buildExpiration: Date.now() + WEEK_MS,
    };
  }

  /** Makes the next message for a device one that Signal cannot decrypt. */
  damageNext(device: Current.Device): void {
    this.#toDamage.add(device);
  }

  /** Drops all that is sent to a phone from now on, so that it takes no time from a benchmark. */
  switchOff(phone: Current.Device): void {
    this.#off.add(phone);
  }

  /** Resolves once a connected device has acknowledged all that was sent to it so far. */
  drained(device: Current.Device): Promise<void> {
    return this.#mailbox(device).drained();
  }

  #mailbox(device: Current.Device): Mailbox {
    const mailbox = this.#mailboxes.get(device) ?? new Mailbox();
    this.#mailboxes.set(device, mailbox);
    return mailbox;
  }
}
