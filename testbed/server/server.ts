import type { Socket as TcpSocket } from 'node:net';
import { loadCertificates, Server } from '@signalapp/mock-server';
import type { Device } from '@signalapp/mock-server';
import type { Endpoint } from '../client/connection.ts';
import type { Address } from '../libsignal.ts';
import { Mailbox } from './mailbox.ts';
import type { Socket } from './mailbox.ts';
import { Phone } from './phone.ts';

/** Signal's mock server, on loopback, with queues that outlast a client's crash. */
export class LocalServer extends Server {
  /** How many envelopes clients have handed over, one for each destination device. */
  accepted = 0;
  readonly #mailboxes = new Map<Device, Mailbox>();
  readonly #phones = new Map<Device, Phone>();
  readonly #connections = new Set<TcpSocket>();

  async start(): Promise<Endpoint> {
    await this.listen(0, '127.0.0.1');
    this.https?.on('connection', (connection: TcpSocket) => {
      this.#connections.add(connection.once('close', () => this.#connections.delete(connection)));
    });
    const { certificateAuthority, serverTrustRoots } = await loadCertificates();
    return { port: this.address().port, certificateAuthority, trustRoots: serverTrustRoots };
  }

  override async close(): Promise<void> {
    const closed = super.close();
    for (const connection of this.#connections) connection.destroy();
    await closed;
  }

  async addPhone(profileName: string): Promise<Phone> {
    const phone = new Phone(await this.createPrimaryDevice({ profileName }));
    this.#phones.set(phone.primary.device, phone);
    return phone;
  }

  async deviceAt({ aci, deviceId }: Address): Promise<Device> {
    const device = await this.getDeviceByServiceId(aci as Device['aci'], deviceId);
    if (!device) throw new Error(`the server has no device ${aci}.${deviceId}`);
    return device;
  }

  /** Gives the lowest free id, as the real server does. The mock counts, so it is shown fewer. */
  override registerDevice(options: Parameters<Server['registerDevice']>[0]): Promise<Device> {
    const { devices: byAccount } = this as unknown as { devices: Map<string, Device[]> };
    const devices = (options.primary && byAccount.get(options.primary.aci)) ?? [];
    const gap = devices.findIndex(({ deviceId }, index) => deviceId !== index + 1);
    const later = gap < 0 ? [] : devices.splice(gap);
    // For a linked device the mock has added it to the list before it first waits.
    const registered = super.registerDevice(options);
    devices.push(...later);
    return registered;
  }

  async unlink(address: Address): Promise<void> {
    const device = await this.deviceAt(address);
    await this.removeDeviceByServiceId(device.aci, device.deviceId);
    this.#mailboxes.delete(device);
  }

  /** Resolves once a connected device has acknowledged all that was sent to it so far. */
  async drained(address: Address): Promise<void> {
    await this.#mailbox(await this.deviceAt(address)).drained();
  }

  override async handleMessage(...args: Parameters<Server['handleMessage']>): Promise<void> {
    const target = args[3];
    this.accepted++;
    if (!this.#phones.get(target)?.off) await super.handleMessage(...args);
  }

  override send(target: Device, envelope: Buffer<ArrayBuffer>): Promise<void> {
    this.#mailbox(target).post(envelope);
    return Promise.resolve();
  }

  override addWebSocket(device: Device, socket: Socket): Promise<void> {
    this.#mailbox(device).attach(socket);
    return Promise.resolve();
  }

  override removeWebSocket(device: Device, socket: Socket): void {
    this.#mailboxes.get(device)?.detach(socket);
  }

  #mailbox(device: Device): Mailbox {
    const mailbox = this.#mailboxes.get(device) ?? new Mailbox();
    this.#mailboxes.set(device, mailbox);
    return mailbox;
  }
}
