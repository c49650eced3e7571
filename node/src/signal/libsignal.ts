// As much of libsignal's interface as the layer relies on, and the check that a copy has it.
import { PqwrapError } from '../error.ts';
import type { Bytes } from './native.ts';

export interface ProtocolAddress {
  name(): string;
  deviceId(): number;
}

export interface SessionStore {
  getSession(remote: ProtocolAddress): Promise<{ remoteRegistrationId(): number } | null>;
}

export interface SenderCertificate {
  senderUuid(): string;
  senderDeviceId(): number;
}

export interface DecryptionResult {
  message(): Bytes;
  senderUuid(): string;
  deviceId(): number;
}

export interface SealedContent {
  groupId(): Bytes | null;
}

type Decrypt = (
  message: unknown,
  remote: ProtocolAddress,
  local: ProtocolAddress,
  ...stores: unknown[]
) => Promise<Bytes>;

export interface Libsignal {
  signalEncrypt: (
    message: Bytes,
    remote: ProtocolAddress,
    local: ProtocolAddress,
    sessions: SessionStore,
    ...rest: unknown[]
  ) => Promise<unknown>;
  signalDecrypt: Decrypt;
  signalDecryptPreKey: Decrypt;
  groupEncrypt: (
    sender: ProtocolAddress,
    distributionId: unknown,
    store: unknown,
    message: Bytes,
  ) => Promise<unknown>;
  groupDecrypt: (sender: ProtocolAddress, ...rest: unknown[]) => Promise<Bytes>;
  sealedSenderEncryptMessage: (
    message: Bytes,
    remote: ProtocolAddress,
    certificate: SenderCertificate,
    sessions: SessionStore,
    ...rest: unknown[]
  ) => Promise<unknown>;
  sealedSenderDecryptMessage: (
    message: unknown,
    trustRoot: unknown,
    timestamp: unknown,
    localNumber: unknown,
    localAccount: string,
    localDevice: number,
    ...stores: unknown[]
  ) => Promise<DecryptionResult>;
  sealedSenderMultiRecipientEncrypt: (
    content: SealedContent | { content: SealedContent; recipients: ProtocolAddress[] },
    recipients?: ProtocolAddress[],
    ...stores: unknown[]
  ) => Promise<unknown>;
}

/** The functions that we replace, and how many parameters each must have. */
export const PARAMETERS: Readonly<Record<keyof Libsignal, number>> = {
  signalEncrypt: 5,
  signalDecrypt: 5,
  signalDecryptPreKey: 8,
  groupEncrypt: 4,
  groupDecrypt: 3,
  sealedSenderEncryptMessage: 5,
  sealedSenderDecryptMessage: 11,
  sealedSenderMultiRecipientEncrypt: 4,
};

// If a later libsignal drops any of the others, there is just one path less to cover.
const ESSENTIAL = ['signalEncrypt', 'signalDecrypt', 'signalDecryptPreKey'];
// These handle only what has already passed through one of the above.
const ENVELOPES = ['sealedSenderEncrypt', 'sealedSenderDecryptToUsmc'];

function unknownInterface(problem: string): never {
  throw new PqwrapError(
    'unsupported_version',
    `this libsignal has an interface that pqwrap does not know: ${problem}`,
    'use a libsignal with the functions of 0.100 to 0.103, or a newer pqwrap',
  );
}

/** Throws unless the layer covers every way in which `exports` could encrypt or decrypt Content. */
export function checkInterface(exports: Readonly<Record<string, unknown>>): void {
  for (const name of ESSENTIAL) {
    if (typeof exports[name] !== 'function') unknownInterface(`${name} is missing`);
  }
  const expected = new Map(Object.entries(PARAMETERS));
  for (const [name, value] of Object.entries(exports)) {
    if (typeof value !== 'function') continue;
    const parameters = expected.get(name);
    if (parameters !== undefined && value.length !== parameters) {
      unknownInterface(
        `${name} takes ${String(value.length)} parameters, not ${String(parameters)}`,
      );
    }
    // Classes, such as DecryptionErrorMessage, start with a capital.
    const ciphers = /^[a-z]/.test(name) && /(?:en|de)crypt/i.test(name);
    if (ciphers && parameters === undefined && !ENVELOPES.includes(name)) {
      unknownInterface(`${name} is new, and could carry messages around the layer`);
    }
  }
}
