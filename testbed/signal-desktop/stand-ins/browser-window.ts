// Electron's BrowserWindow and ipcMain. Desktop's main window is a child process; others stay blank.
import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';

import { Channel } from '../channel.ts';
import { answerBlocking, BLOCKING_FD } from './ipc.ts';
import type { MainForWindow, WindowForMain } from './ipc.ts';
import { inert } from './modules.ts';

type Handler = (event: object, ...args: unknown[]) => unknown;

const handlers = new Map<string, Handler>();

export const ipcMain = Object.assign(new EventEmitter().setMaxListeners(0), {
  handle: (channel: string, handler: Handler) => handlers.set(channel, handler),
  handleOnce: (channel: string, handler: Handler) => handlers.set(channel, handler),
  removeHandler: (channel: string) => handlers.delete(channel),
});

/** The handlers of Desktop's own URL schemes. */
export const schemes = new Map<string, (request: Request) => Promise<Response>>();

async function read(url: string): Promise<ArrayBuffer> {
  const response = await schemes.get(new URL(url).protocol.slice(0, -1))?.(new Request(url));
  if (!response?.ok) throw new Error('Desktop does not serve that URL');
  return response.arrayBuffer();
}

/** Emits an event that a listener may cancel, and says whether none did. */
export function emitCancellable(emitter: EventEmitter, name: string): boolean {
  const event = new Event(name, { cancelable: true });
  emitter.emit(name, event);
  return !event.defaultPrevented;
}

const session = inert({ availableSpellCheckerLanguages: [] });
const windows = new Set<BrowserWindow>();
const mainPage = Promise.withResolvers<Channel<WindowForMain>>();

/** Resolves once the main window has run its preload and its page's scripts. */
export const loadedPage = mainPage.promise;

export class BrowserWindow extends EventEmitter {
  readonly webContents = inert(
    Object.assign(new EventEmitter(), {
      session,
      getZoomFactor: () => 1,
      send: (channel: string, ...args: unknown[]) => this.page?.notify('send', channel, args),
    }),
  );
  // Private names cannot be reached through the proxy that `inert` makes.
  private readonly preload: string;
  private child: ChildProcess | undefined = undefined;
  private page: Channel<WindowForMain> | undefined = undefined;

  static getAllWindows(): BrowserWindow[] {
    return [...windows];
  }

  static fromWebContents(contents: unknown): BrowserWindow | undefined {
    return [...windows].find((window) => window.webContents === contents);
  }

  constructor(options: { webPreferences: { preload: string } }) {
    super();
    this.preload = options.webPreferences.preload;
    const window = inert(this);
    windows.add(window);
    return window;
  }

  show(): void {
    this.emit('show');
  }

  isVisible = (): boolean => true;
  isFocused = (): boolean => true;
  getSize = (): number[] => [1024, 1024];
  getPosition = (): number[] => [0, 0];

  async loadURL(url: string): Promise<void> {
    if (new URL(url).pathname.endsWith('/background.html')) {
      const page = this.startPage();
      await page.call('load', url, this.preload);
      mainPage.resolve(page);
    }
    this.webContents.emit('did-finish-load');
    this.emit('ready-to-show');
  }

  close(): void {
    if (emitCancellable(this, 'close')) this.destroy();
  }

  destroy(): void {
    const closed = () => {
      windows.delete(this);
      this.emit('closed');
    };
    if (this.child) this.child.removeAllListeners('exit').once('exit', closed);
    else closed();
    this.page?.notify('unload');
  }

  private startPage(): Channel<WindowForMain> {
    const sender = this.webContents;
    const child = fork(join(import.meta.dirname, 'window-process.ts'), {
      serialization: 'advanced',
      stdio: ['ignore', 'inherit', 'inherit', 'ipc', 'pipe'],
    });
    // Desktop quits when its window's process is gone.
    child.once('exit', (status) => process.exit(status ?? 1));
    answerBlocking(child.stdio[BLOCKING_FD] as Duplex, (channel, args, reply) => {
      const event = Object.defineProperty({ sender }, 'returnValue', { set: reply });
      if (!ipcMain.emit(channel, event, ...args)) reply(undefined);
    });
    const offered: MainForWindow = {
      read,
      send: (channel, args) => void ipcMain.emit(channel, { sender, reply: sender.send }, ...args),
      invoke(channel, args) {
        const handler = handlers.get(channel);
        if (!handler) throw new Error(`no handler is registered for '${channel}'`);
        return handler({ sender }, ...args);
      },
    };
    this.child = child;
    return (this.page = new Channel<WindowForMain>(child, offered));
  }
}
