// What the layer knows of the messages between Desktop's window and its main process. The names
// are Desktop 7.83's. Each use is safe if they have changed, and says what happens then.
import { createRequire } from 'node:module';

/** The part of Electron's `ipcRenderer` that is used here. */
export interface Ipc {
  invoke: (channel: string, ...args: unknown[]) => Promise<unknown>;
  on(channel: string, listener: () => void): unknown;
  send: (channel: string, ...args: unknown[]) => void;
}

export const CHANNELS = {
  /** Its first argument names a function of the database. The reply has `ok: true` on success. */
  databaseWrite: 'sql-channel:write',
  quit: 'shutdown',
  /** Invoked by the prompt that follows an upgrade. If it fails, the prompt offers to retry. */
  startUpdate: 'start-update',
  /** Sent after a change of language, for one. */
  restart: 'restart',
  mayClose: { question: 'maybe-request-close-confirmation', answer: 'received-close-confirmation' },
  getReady: { question: 'get-ready-for-shutdown', answer: 'now-ready-for-shutdown' },
} as const;

/** The database's function that stores sessions and decrypted messages in one transaction. */
export const COMMIT = 'commitDecryptResult';

/** The window's link to the main process. There is none outside Electron's renderer. */
export function findIpc(): Ipc | undefined {
  try {
    return (createRequire(import.meta.url)('electron') as { ipcRenderer?: Ipc }).ipcRenderer;
  } catch {
    return undefined;
  }
}
