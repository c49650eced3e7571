// The server's attacker with a pqwrap identity of its own, speaking from some phone's address.
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

import type { Device as Home } from 'pqwrap';

import { fields } from '../../beneath.ts';
import { encode, pad, unpad } from '../../content.ts';
import type { Content } from '../../content.ts';
import type { Bytes } from '../../libsignal.ts';
import { field } from '../../protobuf.ts';
import type { DeviceAddress } from '../stand-ins/libsignal.ts';
import type { Account, Route } from './account.ts';
import type { Desktop } from './desktop.ts';
import type { Stage } from './stage.ts';
import type { Copy } from './wiretap.ts';

type Cipher = (content: Bytes, remote: object, local: object) => Promise<Bytes>;

/** A libsignal function that changes nothing, with as many parameters as the layer expects. */
function transparent(length: number): Cipher {
  return Object.defineProperty((content: Bytes) => Promise.resolve(content), 'length', {
    value: length,
  });
}

export const brokenSignal = {
  signalEncrypt: transparent(5),
  signalDecrypt: transparent(5),
  signalDecryptPreKey: transparent(8),
};

export function protocolAddress({ serviceId, deviceId }: DeviceAddress): object {
  return { name: () => serviceId, deviceId: () => deviceId };
}

/** `content` with a card beside it, which may be anyone's. */
export function withCard(content: Content, card: Bytes): Bytes {
  return Buffer.concat([encode(content), field(fields.card, card)]);
}

/** What a thief makes of a recorded copy, with the home of the Desktop to which it went. */
export async function openWithStolenHome(
  { build }: Stage,
  victim: Desktop,
  { padded, from }: Copy,
): Promise<Bytes> {
  const home = join(victim.folder, 'stolen');
  mkdirSync(home, { mode: 0o700 });
  cpSync(victim.homeFolder, home, { recursive: true });
  const device = build.library.Device.load({ home });
  const { signalDecrypt } = build.layer.interpose(brokenSignal, { device });
  const local = protocolAddress(addressOf(victim, false));
  try {
    return await signalDecrypt(padded, protocolAddress(from), local);
  } finally {
    device.close();
    rmSync(home, { recursive: true });
  }
}

export class Impostor {
  readonly account: Account;
  readonly home: Home;
  readonly #stage: Stage;
  readonly #address: DeviceAddress;
  readonly #layer: Record<'signalEncrypt' | 'signalDecrypt', Cipher>;
  readonly #read: Bytes[] = [];
  #tapped: number;

  /** `name` is what its card says. */
  constructor(stage: Stage, account: Account, name: string) {
    const { library, layer } = stage.build;
    this.account = account;
    this.home = library.Device.create({ name });
    this.#stage = stage;
    this.#address = { serviceId: account.aci, deviceId: 1 };
    this.#tapped = stage.wiretap.copies().length;
    this.#layer = layer.interpose(brokenSignal, { device: this.home });
  }

  /** Pins a Desktop's card, which is public, so that it can write to that Desktop in frames. */
  async learn(victim: Desktop, { toPhoneIdentity = false }: Route = {}): Promise<void> {
    const card = this.#stage.wiretap.cardOf(victim);
    const shown = pad(withCard({ content: { nullMessage: {} } }, card));
    await this.#through('signalDecrypt', shown, addressOf(victim, toPhoneIdentity));
  }

  /** Sends Content through its own layer, which adds its card and wraps where it can. */
  async send(to: Desktop, content: Content, route: Route = {}): Promise<void> {
    await this.read();
    const remote = addressOf(to, route.toPhoneIdentity ?? false);
    const padded = await this.#through('signalEncrypt', pad(encode(content)), remote);
    await this.account.send(to.device, unpad(padded), route);
  }

  /** All that its layer has made of the copies sent to its address. */
  async read(): Promise<Bytes[]> {
    const copies = this.#stage.wiretap.copies().slice(this.#tapped);
    this.#tapped += copies.length;
    for (const { from, to, padded } of copies) {
      if (to?.serviceId !== this.#address.serviceId || to.deviceId !== 1) continue;
      this.#read.push(await this.#through('signalDecrypt', padded, from));
    }
    return this.#read;
  }

  #through(name: 'signalEncrypt' | 'signalDecrypt', content: Bytes, remote: DeviceAddress) {
    return this.#layer[name](content, protocolAddress(remote), protocolAddress(this.#address));
  }
}

function addressOf({ account, device }: Desktop, phoneIdentity: boolean): DeviceAddress {
  return { serviceId: phoneIdentity ? account.pni : account.aci, deviceId: device.deviceId };
}
