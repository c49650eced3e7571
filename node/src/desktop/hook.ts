// Where the hook is in an app, and how it is known. The installer and the running layer share this.

export const LIBSIGNAL = '@signalapp/libsignal-client';

// These two are relative to libsignal's folder. The hook takes the entry's place, and the entry
// stays beside it, so that its own imports and Desktop's imports of subpaths work as before.
export const ENTRY = 'dist/index.js';
export const STOCK_ENTRY = 'dist/index.pqwrap-original.js';

/** The hook's first line, which names the folder that holds the layer. */
export const HOOK_MARK = /^\/\/ pqwrap-signal (pqwrap-[0-9a-f]{16})\n/;
