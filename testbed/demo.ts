// Two Signal clients, each in its own process, talk through pqwrap and a local server.
import { constants } from 'node:os';
import { parseOptions, usage, UsageError } from './demo/options.ts';
import type { DemoOptions } from './demo/options.ts';
import { Screen } from './demo/screen.ts';
import { tellStory } from './demo/story.ts';
import { escape } from './demo/terminal.ts';
import { toFailure } from './failure.ts';
import { Testbed } from './testbed.ts';

const status = { done: 0, wrong: 1, usage: 2 };
// The demo takes seconds. This only keeps a hang from lasting for ever.
const patienceMinutes = 5;

/** Resolves to an exit status when we are told to stop, and rejects if something unforeseen fails. */
function interruption({ window }: DemoOptions): Promise<number> {
  return new Promise((resolve, reject) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => resolve(128 + constants.signals[signal]));
    }
    process.stdout.on('error', () => resolve(128 + constants.signals.SIGPIPE));
    process.on('uncaughtException', reject);
    if (window) return;
    const late = new Error(`the demo did not finish within ${patienceMinutes} minutes`);
    setTimeout(reject, patienceMinutes * 60_000, late);
  });
}

/** Resolves once the story is told, or the page is served. It is served until `signal` aborts. */
async function show(bed: Testbed, options: DemoOptions, signal: AbortSignal): Promise<void> {
  if (!options.window) return tellStory(bed, options, new Screen());
  const { openWindow } = await import('./window/open.ts');
  await openWindow(bed, options.mode, signal);
}

async function demo(options: DemoOptions): Promise<number> {
  const interrupted = interruption(options);
  const bed = await Testbed.start(options.version);
  const ending = new AbortController();
  try {
    const shown = show(bed, options, ending.signal).then(() =>
      options.window ? interrupted : status.done,
    );
    return await Promise.race([interrupted, shown]);
  } finally {
    ending.abort();
    await bed.close();
  }
}

async function main(args: string[]): Promise<number> {
  try {
    const options = parseOptions(args);
    if (options) return await demo(options);
    console.log(usage);
    return status.done;
  } catch (error) {
    console.error(`demo: ${escape(toFailure(error).message)}`);
    if (!(error instanceof UsageError)) return status.wrong;
    console.error('see ./run demo --help');
    return status.usage;
  }
}

process.exit(await main(process.argv.slice(2)));
