// The addon. It checks the type of every argument itself, so they are declared as unknown.
// Never hand it a caller's array: node/addon/arguments.hpp says why.
import { createRequire } from 'node:module';

import { PqwrapError } from './error.ts';
import type { LinkPreview, News, OwnDevices, Vouching } from './linking.ts';
import type {
  Contact,
  Demand,
  Identity,
  Inspection,
  Kem,
  Opened,
  SafetyNumber,
  Settings,
  Stranger,
  Trust,
  UnhealedDevice,
} from './types.ts';

declare const kind: unique symbol;
/** A C++ object. */
export interface Handle<Kind extends string = string> {
  readonly [kind]: Kind;
}

type Bytes = Uint8Array<ArrayBuffer>;
type Call<Result> = (...values: unknown[]) => Result;
type On<Kind extends string, Result> = (handle: Handle<Kind>, ...values: unknown[]) => Result;
type Method<Result = void> = On<'device', Result>;

// node/addon/makers.hpp says what these are for.
const makeOpened = (
  plaintext: Bytes,
  hold: bigint | null,
  sender: string | null,
  trust: Trust,
  ...identity: [] | [name: string, fingerprint: string, kem: Kem]
): Opened => {
  const device =
    identity.length === 0
      ? null
      : { name: identity[0], fingerprint: identity[1], kem: identity[2] };
  return { sender, trust, device, plaintext, hold };
};

interface Addon {
  setMakers: (error: typeof PqwrapError, opened: typeof makeOpened) => void;
  close: (handle: Handle) => void;

  create: Call<Handle<'device'>>;
  createAsync: Call<Promise<Handle<'device'>>>;
  load: Call<Handle<'device'>>;
  loadAsync: Call<Promise<Handle<'device'>>>;
  restore: Call<Handle<'device'>>;
  restoreAsync: Call<Promise<Handle<'device'>>>;
  backup: Method<Bytes>;
  backupAsync: Method<Promise<Bytes>>;
  setPassphrase: Method;
  setPassphraseAsync: Method<Promise<void>>;

  identity: Method<Identity>;
  card: Method<string>;
  addContact: Method<Identity>;
  addNewContact: Method<Identity>;
  replaceDevices: Method<Identity>;
  accept: Method<Identity>;
  rename: Method;
  remove: Method;
  contact: Method<Contact>;
  contacts: Method<Contact[]>;
  strangers: Method<Stranger[]>;
  safetyNumbers: Method<SafetyNumber[]>;
  verify: Method;
  setPolicy: Method;
  demands: Method<Demand[]>;
  overrideDemands: Method;
  unhealedDevices: Method<UnhealedDevice[]>;
  silentDevices: Method<Identity[]>;
  settings: Method<Settings>;
  setDefaultPolicy: Method;
  setRekeyInterval: Method;
  reset: Method;
  expireKeys: Method;

  prepareLink: Method<LinkPreview>;
  link: Method<Identity>;
  retire: Method;
  ownDevices: Method<OwnDevices>;
  vouches: Method<Vouching[]>;
  takeNews: Method<News[]>;

  seal: Method<Bytes>;
  wrap: Method<Bytes>;
  sealStream: Method<Handle<'encryptor'>>;
  wrapStream: Method<Handle<'encryptor'>>;
  sealForCards: Call<Bytes>;
  sealStreamForCards: Call<Handle<'encryptor'>>;
  wrapBatch: Method<Bytes[]>;
  open: Method<Opened>;
  openStream: Method<Handle<'decryptor'>>;
  openBatch: Method<(Opened | PqwrapError)[]>;
  release: Method;
  encrypt: On<'encryptor', Bytes>;
  decrypt: On<'decryptor', Bytes>;
  finishEncrypting: On<'encryptor', Bytes>;
  finishDecrypting: On<'decryptor', Opened>;
  commit: On<'decryptor', void>;
  inspect: Call<Inspection>;
  armor: Call<string>;
  dearmor: Call<(Bytes | PqwrapError)[]>;
  version: Call<string>;
}

// The path holds from node/src and from node/dist alike.
export const addon = createRequire(import.meta.url)('../dist/pqwrap.node') as Addon;
addon.setMakers(PqwrapError, makeOpened);
