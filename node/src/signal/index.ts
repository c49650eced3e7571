// Puts the layer between a Signal client and libsignal.
import { optionsOf, refuse } from '../arguments.ts';
import { Layer } from './layer.ts';
import {
  checkInterface,
  type Libsignal,
  PARAMETERS,
  type ProtocolAddress,
  type SessionStore,
} from './libsignal.ts';
import { type Address, texts as layerTexts } from './native.ts';
import type { InterposeOptions, Texts } from './types.ts';

export type {
  ContentKind,
  HostFacts,
  InterposeOptions,
  Mode,
  Outcome,
  SignalEvent,
  Texts,
} from './types.ts';

export const texts: Readonly<Texts> = Object.freeze(layerTexts);

const layers = new WeakMap<object, Layer>();

function addressOf(address: ProtocolAddress): Address {
  return [address.name(), address.deviceId()];
}

/** Zero if there is no session, which libsignal will then report in its own way. */
async function registrationOf(remote: ProtocolAddress, sessions: SessionStore): Promise<number> {
  try {
    return (await sessions.getSession(remote))?.remoteRegistrationId() ?? 0;
  } catch {
    return 0;
  }
}

function replacements(stock: Libsignal, layer: Layer): Libsignal {
  const decrypting =
    (decrypt: Libsignal['signalDecrypt']): Libsignal['signalDecrypt'] =>
    async (message, remote, local, ...stores) =>
      layer.receive(
        await decrypt(message, remote, local, ...stores),
        addressOf(local),
        addressOf(remote),
      );
  return {
    async signalEncrypt(message, remote, local, sessions, ...rest) {
      const registration = await registrationOf(remote, sessions);
      return layer.send(message, addressOf(local), addressOf(remote), registration, (content) =>
        stock.signalEncrypt(content, remote, local, sessions, ...rest),
      );
    },
    signalDecrypt: decrypting(stock.signalDecrypt),
    signalDecryptPreKey: decrypting(stock.signalDecryptPreKey),

    groupEncrypt: async (sender, distributionId, store, message) =>
      layer.sendBySenderKey(message, addressOf(sender), (content) =>
        stock.groupEncrypt(sender, distributionId, store, content),
      ),
    groupDecrypt: async (sender, ...rest) =>
      layer.receiveBySenderKey(await stock.groupDecrypt(sender, ...rest), addressOf(sender)),
    async sealedSenderMultiRecipientEncrypt(first, ...rest) {
      const sealed = await stock.sealedSenderMultiRecipientEncrypt(first, ...rest);
      const { content, recipients = [] } =
        'recipients' in first ? first : { content: first, recipients: rest[0] };
      const groupId = content.groupId();
      const accounts = recipients.map((recipient) => recipient.name());
      if (groupId !== null) await layer.noteRecipients(groupId, accounts);
      return sealed;
    },

    // These two run the ratchet inside libsignal, where the replacements above do not reach.
    async sealedSenderEncryptMessage(message, remote, certificate, sessions, ...rest) {
      const local: Address = [certificate.senderUuid(), certificate.senderDeviceId()];
      const registration = await registrationOf(remote, sessions);
      return layer.send(message, local, addressOf(remote), registration, (content) =>
        stock.sealedSenderEncryptMessage(content, remote, certificate, sessions, ...rest),
      );
    },
    async sealedSenderDecryptMessage(...values) {
      const result = await stock.sealedSenderDecryptMessage(...values);
      const [, , , , localAccount, localDevice] = values;
      const sender: Address = [result.senderUuid(), result.deviceId()];
      const content = await layer.receive(result.message(), [localAccount, localDevice], sender);
      return Object.assign(result, { message: () => content });
    },
  };
}

function checkOptions(options: InterposeOptions | undefined): InterposeOptions {
  if (options === undefined) refuse('interpose needs a device');
  const [, mode, onEvent, hold, host] = optionsOf(options, [
    'device',
    'mode',
    'onEvent',
    'hold',
    'host',
  ]);
  if (mode !== undefined && mode !== 'session' && mode !== 'seal') {
    refuse('the mode must be "session" or "seal"');
  }
  if (onEvent !== undefined && typeof onEvent !== 'function') refuse('onEvent must be a function');
  if (hold !== undefined && typeof hold !== 'boolean') refuse('hold must be true or false');
  if (host !== undefined && (typeof host !== 'object' || !host)) refuse('host must be an object');
  return options;
}

/**
 * libsignal's exports, with every function that encrypts or decrypts Content replaced. The original
 * is not changed. Throws `unsupported_version` for an interface that the layer does not know.
 *
 * A send that the policy forbids rejects with a PqwrapError that has `httpError: { code: 508 }`, at
 * which Signal Desktop shows the failure instead of retrying. Decrypting rejects only if libsignal or
 * the device's store fails: content that cannot be opened or shown becomes a notice, or nothing.
 */
export function interpose<Exports extends object>(
  libsignal: Exports,
  options: InterposeOptions,
): Exports {
  const layer = new Layer(checkOptions(options).device, options);
  const stock = { ...libsignal } as Record<string, unknown>;
  checkInterface(stock);
  const signal = { ...stock };
  for (const [name, value] of Object.entries(replacements(stock as unknown as Libsignal, layer))) {
    if (typeof stock[name] !== 'function') continue;
    signal[name] = Object.defineProperty(value, 'length', {
      value: PARAMETERS[name as keyof Libsignal],
    });
  }
  layers.set(signal, layer);
  return signal as Exports;
}

/**
 * Gives up the keys of all that `signal` has decrypted so far. Call it once those messages are
 * committed: they will not open again.
 */
export function release(signal: object): void {
  (layers.get(signal) ?? refuse('that is not what interpose returned')).release();
}
