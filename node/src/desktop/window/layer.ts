// Answers the window from a device. This and index.ts run under Node, and the rest in any page.
import { Buffer } from 'node:buffer';
import { watch } from 'node:fs';
import { setTimeout } from 'node:timers';

import { type Device, handleOf } from '../../device.ts';
import { PqwrapError } from '../../error.ts';
import { armor } from '../../message.ts';
import { addon, type Handle } from '../../native.ts';
import { type Facts, factsOf } from '../../signal/host.ts';
import type { HostFacts } from '../../signal/types.ts';
import type { Contact } from '../../types.ts';
import type {
  Change,
  Conversation,
  ConversationView,
  DeviceId,
  Handover,
  MessageId,
  Protection,
  SafetyLines,
  Sign,
} from './protection.ts';

// node/addon/window.cpp.
const native = addon as unknown as {
  windowView(device: Handle<'device'>, ...values: unknown[]): ConversationView;
  windowSigns(device: Handle<'device'>, ...values: unknown[]): Handle<'signs'>;
  windowSign(signs: Handle<'signs'>, ...values: unknown[]): Sign;
};

// A burst of messages is a burst of commits. The window follows it no more often than this.
const NOTICE_INTERVAL_MS = 100;

export interface LayerOptions {
  device: Device;
  /** The device's home, where any process's commit shows as a change to a file. */
  home: string;
  facts: HostFacts;
}

/** What `work` returns or throws, as a promise. */
function promised<T>(work: () => T): Promise<T> {
  return new Promise((resolve) => resolve(work()));
}

function hasKey({ devices }: Contact, fingerprint: string): boolean {
  return devices.some(({ identity }) => identity.fingerprint === fingerprint);
}

function gone(): never {
  throw new PqwrapError('unknown_contact', 'that key has been removed');
}

export class LayerProtection implements Protection, Disposable {
  readonly #device: Device;
  readonly #facts: Facts;
  readonly #listeners: (() => void)[] = [];
  readonly #stopWatching = new AbortController();
  /** Those of the conversation last asked about, until the home changes. */
  #signs: { address: string; handle: Handle<'signs'> } | undefined;
  #noticeIsDue = false;
  /** Why the home cannot be watched. Answers could then go stale unnoticed, so none is given. */
  #blindness: Error | undefined;

  constructor({ device, home, facts }: LayerOptions) {
    this.#device = device;
    this.#facts = factsOf(facts);
    const goBlind = (error: Error) => {
      this.#blindness = error;
      this.#homeChanged();
    };
    try {
      watch(home, { persistent: false, signal: this.#stopWatching.signal }, (_, file) => {
        // Every transaction writes to the lock, those that answer the window too.
        if (!file?.endsWith('.lock')) this.#homeChanged();
      }).on('error', goBlind);
    } catch (error) {
      goBlind(error as Error);
    }
  }

  view({ address }: Conversation): Promise<ConversationView> {
    if (this.#blindness) return Promise.reject(this.#blindness);
    return promised(() => native.windowView(handleOf(this.#device), address, this.#facts));
  }

  signs({ address }: Conversation, messages: MessageId[]): Promise<Sign[]> {
    return promised(() => {
      if (this.#signs?.address !== address) {
        this.#dropSigns();
        const handle = native.windowSigns(handleOf(this.#device), address, this.#facts);
        this.#signs = { address, handle };
      }
      const { handle } = this.#signs;
      // A peer chooses its timestamps. One that a number cannot hold exactly matches no record.
      const exact = (time: number) => Number.isSafeInteger(time) && time > 0;
      return messages.map(({ author, timestamps }) =>
        author !== '' && timestamps.every(exact)
          ? native.windowSign(handle, author ?? undefined, ...timestamps.map(BigInt))
          : 'unknown',
      );
    });
  }

  safetyNumber({ address, fingerprint }: DeviceId): Promise<SafetyLines> {
    return promised(() => {
      // A key that was added by hand is listed under that name until it is accepted here.
      const holder = this.#holds({ address, fingerprint }) ? address : this.#holderOf(fingerprint);
      const number = this.#device.safetyNumbers(holder).find((n) => n.fingerprint === fingerprint);
      if (!number) gone();
      const lines = [number.first, number.second];
      return lines.map(({ identity, digits }) => ({ name: identity.name, digits }));
    });
  }

  exportContacts(fingerprint: string): Promise<Handover> {
    return promised(() => {
      const { bundle, number } = this.#device.prepareLink(fingerprint);
      return { file: Buffer.from(armor(bundle)).toString('base64'), number };
    });
  }

  previewContacts(fingerprint: string, file: string): Promise<Handover> {
    return promised(() => {
      const bytes = Buffer.from(file, 'base64');
      const { device, bundle, number } = this.#device.prepareLink(bytes);
      // The same call takes a card, and then makes a bundle for it.
      if (bundle.length > 0 || device.fingerprint !== fingerprint) {
        throw new PqwrapError(
          'invalid_argument',
          'that is not a file of contacts from that Desktop',
        );
      }
      return { file, number };
    });
  }

  change(change: Change): Promise<void> {
    const device = this.#device;
    return promised(() => {
      switch (change.action) {
        case 'require':
          device.setPolicy(change.conversation.address, change.on ? 'require' : 'auto');
          break;
        case 'ignore':
          device.overrideDemands(change.conversation.address, change.demander, change.on);
          break;
        case 'accept':
          device.accept(change.device.fingerprint, change.device.address);
          break;
        case 'verify':
          this.#verify(change.device);
          break;
        case 'remove':
          device.remove(change.device.address, change.device.fingerprint);
          break;
        case 'link':
          this.#verify(change.device);
          device.link(change.device.fingerprint);
          break;
        case 'retire':
          device.retire(change.device.fingerprint);
          break;
        case 'import':
          device.link(Buffer.from(change.handover.file, 'base64'));
      }
    });
  }

  watch(listener: () => void): void {
    this.#listeners.push(listener);
  }

  /** The device stays open. */
  [Symbol.dispose](): void {
    this.#stopWatching.abort();
    this.#dropSigns();
  }

  #verify(key: DeviceId): void {
    if (!this.#holds(key)) this.#device.accept(key.fingerprint, key.address);
    this.#device.verify(key.address, key.fingerprint);
  }

  #holds({ address, fingerprint }: DeviceId): boolean {
    return hasKey(this.#device.contact(address), fingerprint);
  }

  #holderOf(fingerprint: string): string {
    const holder = this.#device.contacts().find((contact) => hasKey(contact, fingerprint));
    return holder?.name ?? gone();
  }

  #dropSigns(): void {
    if (this.#signs) addon.close(this.#signs.handle);
    this.#signs = undefined;
  }

  #homeChanged(): void {
    this.#dropSigns();
    if (this.#noticeIsDue) return;
    this.#noticeIsDue = true;
    setTimeout(() => {
      this.#noticeIsDue = false;
      for (const listener of this.#listeners) listener();
    }, NOTICE_INTERVAL_MS).unref();
  }
}
