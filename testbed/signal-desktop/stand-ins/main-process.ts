// Runs Desktop's main process under Node, with a stand-in for the `electron` module.
import { EventEmitter, once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createRequire, flushCompileCache } from 'node:module';
import { join } from 'node:path';

import { Channel } from '../channel.ts';
import { requireIsolation } from '../isolation.ts';
import { currentLaunch } from '../launch.ts';
import { BrowserWindow, emitCancellable, ipcMain, loadedPage, schemes } from './browser-window.ts';
import type { MainForDriver } from './ipc.ts';
import { LIBSIGNAL, libsignalOf } from './libsignal.ts';
import { Inert, inert, replaceModules } from './modules.ts';

requireIsolation();
const launch = currentLaunch();
const requireFromDesktop = createRequire(join(launch.checkout, 'package.json'));
const { version } = requireFromDesktop('./package.json') as { version: string };
const paths = new Map<string, string>();

function getPath(name: string): string {
  const path = paths.get(name) ?? join(launch.profile, name);
  mkdirSync(path, { recursive: true });
  return path;
}

/** Desktop cancels the first attempt to close its window, winds down, and then quits again. */
async function quit(): Promise<void> {
  if (!emitCancellable(app, 'before-quit')) return;
  for (const window of BrowserWindow.getAllWindows()) {
    const closed = once(window, 'closed');
    window.close();
    await closed;
  }
  if (emitCancellable(app, 'will-quit')) process.exit(0);
}

const app = inert(
  Object.assign(new EventEmitter(), {
    isPackaged: false,
    commandLine: inert(),
    getPath,
    setPath: (name: string, path: string) => paths.set(name, path),
    getAppPath: () => launch.checkout,
    getVersion: () => version,
    getLocale: () => 'en',
    getPreferredSystemLanguages: () => ['en-US'],
    getLoginItemSettings: () => ({}),
    requestSingleInstanceLock: () => true,
    isReady: () => true,
    quit: () => void quit(),
    exit: (status = 0) => process.exit(status),
  }),
);

const area = { x: 0, y: 0, width: 1920, height: 1080 };
const display = { id: 0, bounds: area, workAreaSize: area };
const protocol = inert({ handle: schemes.set.bind(schemes) });
const session = inert({ protocol, webRequest: inert() });

/** Nobody is there to answer a dialog, so it goes to the log and gets its first button. */
function showDialog(...content: unknown[]): number {
  console.error('dialog:', ...content);
  return 0;
}

/** No name is ever looked up. */
function resolveHost(address: string): Promise<object> {
  if (address !== '127.0.0.1') return Promise.reject(new Error('only loopback is here'));
  return Promise.resolve({ endpoints: [{ address, family: 'ipv4' }] });
}

const electron = {
  app,
  BrowserWindow,
  ipcMain,
  protocol,
  session: { defaultSession: session, fromPartition: () => session },
  screen: inert({ getPrimaryDisplay: () => display, getAllDisplays: () => [display] }),
  dialog: inert({ showErrorBox: showDialog, showMessageBoxSync: showDialog }),
  nativeTheme: inert({ shouldUseDarkColors: false }),
  systemPreferences: inert({ getAnimationSettings: () => ({ prefersReducedMotion: true }) }),
  safeStorage: inert({ getSelectedStorageBackend: () => 'basic_text' }),
  Tray: Inert,
  Menu: inert(),
  clipboard: inert(),
  crashReporter: inert({
    start: () => mkdirSync(join(getPath('crashDumps'), 'pending'), { recursive: true }),
  }),
  nativeImage: inert(),
  net: { resolveHost },
  powerMonitor: inert(),
  powerSaveBlocker: inert(),
  shell: inert(),
};

Object.assign(process, { type: 'browser', getSystemVersion: () => '' });
const libsignal = libsignalOf(launch.app);
replaceModules((request) => {
  if (request === 'electron') return electron;
  return request.startsWith(LIBSIGNAL) ? libsignal(request) : undefined;
});

const offered: MainForDriver = {
  evaluate: async (source, args) => (await loadedPage).call('evaluate', source, args),
  quit: () => void quit(),
};
new Channel(process, offered);
process.once('disconnect', () => process.exit(1));

// Desktop's own entry for its end-to-end tests takes the configuration from SIGNAL_CI_CONFIG.
requireFromDesktop('./ci.js');
flushCompileCache();
app.emit('will-finish-launching');
app.emit('ready');
