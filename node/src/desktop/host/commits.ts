// Finds the moments at which Desktop has committed all that it has decrypted, so that the held keys
// of those messages can go.
//
// A clean quit is no such moment. Desktop waits for its last batch, but it also quits cleanly
// after a batch whose commit failed, and those envelopes come again. So this watches the commits
// themselves. Desktop decrypts one batch at a time, under a lock that every commit needs, so the
// first commit to begin after a decryption is that message's own.
import { CHANNELS, COMMIT, type Ipc } from './electron.ts';

/**
 * Calls `committed` after each commit that leaves nothing decrypted and unstored. Returns the
 * function to call after each decryption. If Desktop commits in another way, `committed` is never
 * called, and the keys expire by themselves.
 */
export function watchCommits(ipc: Ipc, committed: () => void): () => void {
  let decryptions = 0;
  // The messages of a failed commit come again at a time that cannot be known.
  let anyFailed = false;

  async function follow(commit: Promise<unknown>): Promise<unknown> {
    const covered = decryptions;
    let stored = false;
    try {
      const reply = await commit;
      stored = (reply as { ok?: unknown } | undefined)?.ok === true;
      return reply;
    } finally {
      anyFailed ||= !stored;
      if (!anyFailed && covered === decryptions) committed();
    }
  }

  const invoke = ipc.invoke.bind(ipc);
  ipc.invoke = (channel, ...args) => {
    const reply = invoke(channel, ...args);
    return channel === CHANNELS.databaseWrite && args[0] === COMMIT ? follow(reply) : reply;
  };
  return () => {
    decryptions += 1;
  };
}
