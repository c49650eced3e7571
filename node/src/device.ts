import { optionsOf, plain, refuse, rowsOf } from './arguments.ts';
import type { PqwrapError } from './error.ts';
import type { LinkPreview, News, OwnDevices, Vouching } from './linking.ts';
import { addon, type Handle } from './native.ts';
import { decrypt, encrypt, type Destination, type Source, type StreamOptions } from './streams.ts';
import type {
  CardOptions,
  Contact,
  CreateOptions,
  Demand,
  Identity,
  Incoming,
  LoadOptions,
  Opened,
  OpenOptions,
  Origin,
  Outgoing,
  PinOptions,
  Policy,
  Recipients,
  RestoreOptions,
  SafetyNumber,
  SenderOptions,
  SendOptions,
  Settings,
  Stranger,
  TextOrBytes,
  UnhealedDevice,
} from './types.ts';

// Options, in the order in which the addon takes them.
const CREATE = ['name', 'kem', 'home', 'passphrase'] as const;
const LOAD = ['home', 'passphrase'] as const;
const RESTORE = ['backupPassphrase', 'home', 'passphrase', 'replace'] as const;
const PIN = ['anotherDevice'] as const;
const SEND = ['context'] as const;
const SENDER = ['context', 'from', 'verified'] as const;
const OPEN = [...SENDER, 'hold'] as const;

const handles = new WeakMap<Device, Handle<'device'>>();

/** For the package's own use: index.ts does not export it. */
export function handleOf(device: Device): Handle<'device'> {
  return (
    handles.get(device) ??
    refuse('that is not a Device', 'get one from Device.create, Device.load or Device.restore')
  );
}

/**
 * An identity, its contacts and its sessions.
 *
 * A call makes its changes in one transaction, which is durable when it returns. A call that fails
 * changes nothing, apart from these, which are committed:
 * - opening records how to repair a session, on `unknown_session`, `unknown_prekey` and
 *   `out_of_step`;
 * - opening takes in what a sender says about its other devices, even on `untrusted_sender`;
 * - `addContact` leaves the new key waiting for `accept`, on `identity_changed`.
 *
 * Keys whose time is up may be deleted whatever the outcome. docs/storage.md covers a failing disk.
 *
 * Any number of workers and processes may load one home. Contact names match regardless of case and
 * Unicode normalisation, and a Signal contact also answers to its service id. A fingerprint may be
 * cut to its first 16 digits or more.
 *
 * Stretching a passphrase takes a noticeable time, so those calls have an `Async` form, which
 * copies its input and runs on the thread pool.
 */
export class Device {
  private constructor(handle: Handle<'device'>) {
    handles.set(this, handle);
  }

  static create(options?: CreateOptions): Device {
    return new Device(addon.create(...optionsOf(options, CREATE)));
  }

  static async createAsync(options?: CreateOptions): Promise<Device> {
    return new Device(await addon.createAsync(...optionsOf(options, CREATE)));
  }

  /** Fails with `passphrase_required`, quickly, if the home has one and none is given. */
  static load(options: LoadOptions): Device {
    return new Device(addon.load(...optionsOf(options, LOAD)));
  }

  static async loadAsync(options: LoadOptions): Promise<Device> {
    return new Device(await addon.loadAsync(...optionsOf(options, LOAD)));
  }

  static restore(backup: Uint8Array, options: RestoreOptions): Device {
    return new Device(addon.restore(backup, ...optionsOf(options, RESTORE)));
  }

  static async restoreAsync(backup: Uint8Array, options: RestoreOptions): Promise<Device> {
    return new Device(await addon.restoreAsync(backup, ...optionsOf(options, RESTORE)));
  }

  identity(): Identity {
    return addon.identity(handleOf(this));
  }

  /** This device's card, as text. */
  card(options?: CardOptions): string {
    return addon.card(handleOf(this), ...optionsOf(options, ['days']));
  }

  /**
   * Pins a card. A key that would replace a pinned one fails with `identity_changed`, and then
   * waits for `accept`.
   */
  addContact(name: string, card: TextOrBytes, options?: PinOptions): Identity {
    return addon.addContact(handleOf(this), name, card, ...optionsOf(options, PIN));
  }

  /** The same, but fails with `name_taken` if a contact answers to that name already. */
  addNewContact(name: string, card: TextOrBytes): Identity {
    return addon.addNewContact(handleOf(this), name, card);
  }

  /** Pins a card as the contact's only device. The others are removed. */
  replaceDevices(name: string, card: TextOrBytes): Identity {
    return addon.replaceDevices(handleOf(this), name, card);
  }

  /** Pins a stranger under `name`, or approves a device of that contact's that has changed. */
  accept(fingerprint: string, name: string, options?: PinOptions): Identity {
    return addon.accept(handleOf(this), fingerprint, name, ...optionsOf(options, PIN));
  }

  rename(name: string, newName: string): void {
    addon.rename(handleOf(this), name, newName);
  }

  /** Forgets a contact, or only one of its devices, with the sessions. */
  remove(name: string, fingerprint?: string): void {
    addon.remove(handleOf(this), name, fingerprint);
  }

  contact(name: string): Contact {
    return addon.contact(handleOf(this), name);
  }

  contacts(): Contact[] {
    return addon.contacts(handleOf(this));
  }

  strangers(): Stranger[] {
    return addon.strangers(handleOf(this));
  }

  /** One for each of the contact's devices. */
  safetyNumbers(name: string): SafetyNumber[] {
    return addon.safetyNumbers(handleOf(this), name);
  }

  /** Records that the user has compared that device's safety number. */
  verify(name: string, fingerprint: string): void {
    addon.verify(handleOf(this), name, fingerprint);
  }

  /**
   * Takes the new device's card on the old one, or the old one's bundle on the new one, and links
   * nothing. Anyone can swap a card or forge a bundle, so pass the bundle on only if the fingerprint
   * is the new device's, and take it only if both show the same number. A device that has shown its
   * card in our own Signal account may be given by its fingerprint instead.
   */
  prepareLink(cardOrBundle: TextOrBytes): LinkPreview {
    return addon.prepareLink(handleOf(this), cardOrBundle);
  }

  /**
   * From then on this device vouches for the other, which it returns, in its messages. A bundle also
   * brings the contacts, their trust and the policies.
   */
  link(cardOrBundle: TextOrBytes): Identity {
    return addon.link(handleOf(this), cardOrBundle);
  }

  /** Revokes a linked device, or this one. A contact learns of it from our next confirmed message. */
  retire(fingerprint: string): void {
    addon.retire(handleOf(this), fingerprint);
  }

  ownDevices(): OwnDevices {
    return addon.ownDevices(handleOf(this));
  }

  /** Every key of a contact's that was vouched for or retired, and each of a disputed contact's. */
  vouches(): Vouching[] {
    return addon.vouches(handleOf(this));
  }

  /** What opened messages have changed since the last call, the oldest first. Show it to the user. */
  takeNews(): News[] {
    return addon.takeNews(handleOf(this));
  }

  /** The policy of a Signal conversation. On a contact that has no address yet it binds nothing. */
  setPolicy(name: string, policy: Policy): void {
    addon.setPolicy(handleOf(this), name, policy);
  }

  unhealedDevices(name: string): UnhealedDevice[] {
    return addon.unhealedDevices(handleOf(this), name);
  }

  /** Who else asks for `require` in a Signal conversation. */
  demands(name: string): Demand[] {
    return addon.demands(handleOf(this), name);
  }

  /** Sets aside all that `demander` asks for in that conversation, now and later, or heeds it again. */
  overrideDemands(name: string, demander: string, overridden = true): void {
    addon.overrideDemands(handleOf(this), name, demander, overridden);
  }

  /** The contact's devices that have stopped answering with pqwrap in Signal. */
  silentDevices(name: string): Identity[] {
    return addon.silentDevices(handleOf(this), name);
  }

  settings(): Settings {
    return addon.settings(handleOf(this));
  }

  setDefaultPolicy(policy: Policy): void {
    addon.setDefaultPolicy(handleOf(this), policy);
  }

  setRekeyInterval(messages: number): void {
    addon.setRekeyInterval(handleOf(this), messages);
  }

  /** Opens any number of times, and has neither a sender nor forward secrecy. */
  seal(to: Recipients, plaintext: Uint8Array, options?: SendOptions): Uint8Array<ArrayBuffer> {
    return addon.seal(handleOf(this), plain(to), plaintext, ...optionsOf(options, SEND));
  }

  /**
   * Through sessions, so it opens once. With no session and an expired card it fails with
   * `card_expired`; an empty plaintext still goes, and the reply to it starts the session.
   */
  wrap(to: Recipients, plaintext: Uint8Array, options?: SendOptions): Uint8Array<ArrayBuffer> {
    return addon.wrap(handleOf(this), plain(to), plaintext, ...optionsOf(options, SEND));
  }

  /** One message of any kind, binary or armored. */
  open(message: TextOrBytes, options?: OpenOptions): Opened {
    return addon.open(handleOf(this), message, ...optionsOf(options, OPEN));
  }

  /** All or none, in one commit. */
  wrapBatch(messages: readonly Outgoing[]): Uint8Array<ArrayBuffer>[] {
    return addon.wrapBatch(handleOf(this), rowsOf(messages, ['to', 'plaintext', ...SEND]));
  }

  /** Each message succeeds or fails by itself, in one commit. */
  openBatch(messages: readonly Incoming[]): (Opened | PqwrapError)[] {
    return addon.openBatch(handleOf(this), rowsOf(messages, ['message', ...OPEN]));
  }

  /** Gives up held keys. Those already gone are ignored, and so is a sealed message's null. */
  release(holds: bigint | null | readonly (bigint | null)[]): void {
    addon.release(handleOf(this), plain(Array.isArray(holds) ? holds : [holds]));
  }

  sealStream(
    to: Recipients,
    source: Source,
    destination: Destination,
    options?: SendOptions & StreamOptions,
  ): Promise<void> {
    const start = () => {
      const [context] = optionsOf(options, [...SEND, 'signal']);
      return addon.sealStream(handleOf(this), plain(to), context);
    };
    return encrypt(start, source, destination, options);
  }

  wrapStream(
    to: Recipients,
    source: Source,
    destination: Destination,
    options?: SendOptions & StreamOptions,
  ): Promise<void> {
    const start = () => {
      const [context] = optionsOf(options, [...SEND, 'signal']);
      return addon.wrapStream(handleOf(this), plain(to), context);
    };
    return encrypt(start, source, destination, options);
  }

  /**
   * Opens one binary message of any kind. Only authenticated plaintext reaches the destination, but
   * it is whole only if the promise resolves. A wrapped message's key is given up after the
   * destination has finished, so whatever fails before then leaves the message openable.
   */
  openStream(
    source: Source,
    destination: Destination,
    options?: SenderOptions & StreamOptions,
  ): Promise<Origin> {
    const start = () => {
      const [context, from, verified] = optionsOf(options, [...SENDER, 'signal']);
      return addon.openStream(handleOf(this), context, from, verified);
    };
    return decrypt(start, source, destination, options);
  }

  /** Deletes the sessions with a contact. The next message starts a new one. */
  reset(name: string): void {
    addon.reset(handleOf(this), name);
  }

  /** Deletes the keys whose time is up. A host that may sit idle calls it every minute or so. */
  expireKeys(): void {
    addon.expireKeys(handleOf(this));
  }

  /** The identity, contacts, trust and policy. Never sessions or prekeys. */
  backup(passphrase: TextOrBytes): Uint8Array<ArrayBuffer> {
    return addon.backup(handleOf(this), passphrase);
  }

  async backupAsync(passphrase: TextOrBytes): Promise<Uint8Array<ArrayBuffer>> {
    return addon.backupAsync(handleOf(this), passphrase);
  }

  /** Sets, changes or, given null, removes the home's passphrase. */
  setPassphrase(passphrase: TextOrBytes | null): void {
    addon.setPassphrase(handleOf(this), passphrase);
  }

  async setPassphraseAsync(passphrase: TextOrBytes | null): Promise<void> {
    return addon.setPassphraseAsync(handleOf(this), passphrase);
  }

  /**
   * Wipes the keys from memory and lets go of the home, once any `Async` call has ended. Later
   * calls, and streams that are opening, fail with `closed`. The process's exit closes it too.
   */
  close(): void {
    addon.close(handleOf(this));
  }

  [Symbol.dispose](): void {
    this.close();
  }
}
