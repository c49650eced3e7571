// Makes this process's global object a browser window, with jsdom as its document.
/// <reference lib="dom" />
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';

import { Inert, inert } from './modules.ts';

interface Jsdom {
  JSDOM: new (html: string, options: object) => { window: Window & typeof globalThis };
}

/** Node has these too, but the document accepts only its own. */
const FROM_THE_PAGE = new Set([
  'Event',
  'CustomEvent',
  'navigator',
  'localStorage',
  'sessionStorage',
]);
const SELF = ['window', 'self', 'top', 'parent'];

/** An element has this size unless its own style gives one, so that Desktop's lists draw their rows. */
const BOX = { width: 1024, height: 1024 };

function define(target: object, values: Record<string, unknown>): void {
  for (const [name, value] of Object.entries(values)) {
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
}

function adoptGlobals(page: Window): void {
  const names = Object.getOwnPropertyNames(page).filter(
    (name) => FROM_THE_PAGE.has(name) || !(name in globalThis || name.startsWith('_')),
  );
  define(globalThis, {
    ...Object.fromEntries(names.map((name) => [name, Reflect.get(page, name)])),
    ...Object.fromEntries(SELF.map((name) => [name, globalThis])),
    addEventListener: page.addEventListener.bind(page),
    removeEventListener: page.removeEventListener.bind(page),
    dispatchEvent: page.dispatchEvent.bind(page),
  });
}

/** Reports each element's size once. */
class ResizeObserver {
  readonly #callback: (entries: object[]) => void;
  readonly #observed = new Set<Element>();

  constructor(callback: (entries: object[]) => void) {
    this.#callback = callback;
  }

  observe(target: Element): void {
    const size = [{ inlineSize: BOX.width, blockSize: BOX.height }];
    const entry = { target, contentRect: BOX, borderBoxSize: size, contentBoxSize: size };
    this.#observed.add(target);
    setTimeout(() => {
      if (this.#observed.has(target)) this.#callback([entry]);
    });
  }

  unobserve(target: Element): void {
    this.#observed.delete(target);
  }

  disconnect(): void {
    this.#observed.clear();
  }
}

/** There is no layout, but Desktop asks for sizes. */
function giveSizes(): void {
  const measure = (side: keyof typeof BOX): PropertyDescriptor => ({
    get(this: HTMLElement) {
      return this.style[side].endsWith('px') ? parseFloat(this.style[side]) : BOX[side];
    },
  });
  const [width, height] = [measure('width'), measure('height')];
  Object.defineProperties(HTMLElement.prototype, {
    offsetWidth: width,
    clientWidth: width,
    offsetHeight: height,
    clientHeight: height,
  });
}

/** What Desktop uses of Chromium, and jsdom lacks. */
function fillGaps(): void {
  const nothing = () => undefined;
  define(globalThis, {
    ResizeObserver,
    IntersectionObserver: Inert,
    Audio: Inert,
    AudioContext: Inert,
    Notification: Inert,
    FontFace: Inert,
    CSS: { supports: () => false, escape: (text: string) => text },
    indexedDB: { open: () => missingDatabase(), deleteDatabase: () => missingDatabase() },
    matchMedia: (query: string) => inert({ matches: query.includes('reduced-motion') }),
    requestIdleCallback: (work: (deadline: object) => void) =>
      setTimeout(work, 1, { didTimeout: false, timeRemaining: () => 50 }),
    cancelIdleCallback: clearTimeout,
    alert: (text: string) => console.error('dialog:', text),
  });
  define(navigator, {
    mediaDevices: inert({ enumerateDevices: () => Promise.resolve([]) }),
    keyboard: { getLayoutMap: () => Promise.resolve(new Map()) },
  });
  define(document, { fonts: inert(), hasFocus: () => true });
  define(Element.prototype, { scrollIntoView: nothing, scrollTo: nothing, scrollBy: nothing });
  define(HTMLDialogElement.prototype, {
    showModal(this: HTMLDialogElement) {
      this.open = true;
    },
    close(this: HTMLDialogElement) {
      this.open = false;
      this.dispatchEvent(new Event('close'));
    },
  });
  define(Range.prototype, {
    getBoundingClientRect: () => document.body.getBoundingClientRect(),
    getClientRects: () => [],
  });
}

/** Desktop looks for an IndexedDB of its distant past, and must find that there is none. */
function missingDatabase(): object {
  const request: { result: object; onupgradeneeded?: () => void; onsuccess?: () => void } = {
    result: inert({ version: 1 }),
  };
  setTimeout(() => {
    request.onupgradeneeded?.();
    request.onsuccess?.();
  });
  return request;
}

/** Opens the page at a file URL. Its inline scripts are returned, to be run after the preload. */
export function openPage(url: string): { scripts: (() => unknown)[] } {
  const { JSDOM } = createRequire(import.meta.url)('jsdom') as Jsdom;
  // jsdom gives a file URL no localStorage. It fetches nothing, whatever the URL is.
  const { window: page } = new JSDOM(readFileSync(new URL(url), 'utf8'), {
    url: 'http://localhost/background.html',
    pretendToBeVisual: true,
  });
  adoptGlobals(page);
  giveSizes();
  fillGaps();
  const sources = [...document.scripts].map((script) => script.text);
  return { scripts: sources.map((source) => () => runInThisContext(source) as unknown) };
}
