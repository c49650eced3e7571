// Runs Desktop's main window under Node: its real preload, on a page without a screen.
import { EventEmitter } from 'node:events';
import { createRequire, flushCompileCache } from 'node:module';
import { runInThisContext } from 'node:vm';

import type { Libsignal, Signal } from '../../libsignal.ts';
import { Channel } from '../channel.ts';
import { requireIsolation } from '../isolation.ts';
import { currentLaunch } from '../launch.ts';
import { drawImages } from './images.ts';
import { askBlocking } from './ipc.ts';
import type { MainForWindow, WindowForMain } from './ipc.ts';
import { LIBSIGNAL, libsignalOf, startWiretap, withLocalAddresses } from './libsignal.ts';
import { inert, replaceModules } from './modules.ts';
import { openPage } from './page.ts';

requireIsolation();
const launch = currentLaunch();

const ipcRenderer = Object.assign(new EventEmitter().setMaxListeners(0), {
  send: (channel: string, ...args: unknown[]) => main.notify('send', channel, args),
  invoke: (channel: string, ...args: unknown[]) => main.call('invoke', channel, args),
  sendSync: (channel: string, ...args: unknown[]) => askBlocking(channel, args),
});

// The page and the preload share one world here, so exposing is assigning.
const exposeInMainWorld = (name: string, value: unknown) => Reflect.set(globalThis, name, value);

const electron = {
  ipcRenderer,
  contextBridge: { exposeInMainWorld },
  clipboard: inert(),
  webFrame: inert(),
  webUtils: inert(),
};

/** The service id that has this identity key, and our device id, from Desktop's stored items. */
function ownAddress(identity: Signal.PublicKey): [string, number] {
  const { SignalDebug } = globalThis as unknown as {
    SignalDebug: { getStorageItem(name: string): unknown };
  };
  const keys = SignalDebug.getStorageItem('identityKeyMap') as Record<
    string,
    { pubKey: Uint8Array }
  >;
  const wanted = Buffer.from(identity.serialize());
  const [serviceId] = Object.entries(keys).find(([, { pubKey }]) => wanted.equals(pubKey)) ?? [];
  if (serviceId === undefined) throw new Error('that identity key is not ours');
  const [, deviceId] = (SignalDebug.getStorageItem('uuid_id') as string).split('.');
  return [serviceId, Number(deviceId)];
}

function standIn(): void {
  Object.assign(process, { type: 'renderer', getSystemVersion: () => '' });
  // Only the driver uses this.
  Object.assign(globalThis, { ipcRenderer });
  if (launch.wiretap !== undefined) startWiretap(launch.app, launch.wiretap);
  const libsignal = libsignalOf(launch.app);
  let adapted: Libsignal | undefined;
  replaceModules((request) => {
    if (request === 'electron') return electron;
    if (request === LIBSIGNAL) {
      return (adapted ??= withLocalAddresses(libsignal(request) as Libsignal, ownAddress));
    }
    return request.startsWith(LIBSIGNAL) ? libsignal(request) : undefined;
  });
}

/** In a browser, an error that nobody catches is logged and the page lives on. */
function logUncaught(error: unknown): void {
  console.error('uncaught in the window:', error);
}

const offered: WindowForMain = {
  load(url, preload) {
    const page = openPage(url);
    drawImages((source) => main.call('read', source));
    standIn();
    const steps = [() => createRequire(preload)(preload) as unknown, ...page.scripts];
    for (const step of steps) {
      try {
        step();
      } catch (error) {
        logUncaught(error);
      }
    }
    // Node would write its cache at an exit, which this process never reaches.
    flushCompileCache();
  },
  send: (channel, args) => void ipcRenderer.emit(channel, { sender: ipcRenderer }, ...args),
  evaluate: (source, args) =>
    (runInThisContext(`(${source})`) as (...args: unknown[]) => unknown)(globalThis, ...args),
  unload() {
    for (const name of ['beforeunload', 'pagehide', 'unload']) dispatchEvent(new Event(name));
    // Chromium gives a closing page no further turn, and runs none of Node's exit handlers.
    process.kill(process.pid, 'SIGKILL');
  },
};

const main = new Channel<MainForWindow>(process, offered);
process.on('uncaughtException', logUncaught).once('disconnect', () => process.exit(1));
