// Repeats the study, measures the peers and floors, and reports. docs/performance.md has the method.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, join } from 'node:path';
import { escape } from '../testbed/demo/terminal.ts';
import { toFailure } from '../testbed/failure.ts';
import { desktopPlans } from './desktop/plans.ts';
import { parseOptions, usage, UsageError } from './options.ts';
import type { Options } from './options.ts';
import { root } from './programs.ts';
import { toHtml } from './report/html.ts';
import { sectionsOf } from './report/sections.ts';
import { toText } from './report/text.ts';
import { plans } from './run.ts';
import type { Run } from './run.ts';
import { addTimings } from './timings.ts';

function fromDesktops(files: string[]): Run {
  const facts = { Timings: files.map((file) => basename(file)).join(', ') };
  const run: Run = { format: 1, plan: plans.full, facts, skipped: [], samples: {} };
  for (const file of files) addTimings(run.samples, readFileSync(file, 'utf8'), file);
  return run;
}

async function measure({ quick, only, desktop }: Options): Promise<Run> {
  const size = quick ? 'quick' : 'full';
  if (desktop === undefined) return (await import('./measure.ts')).measure(plans[size], only);
  return (await import('./desktop/index.ts')).measureDesktop(desktopPlans[size], desktop);
}

async function report(options: Options) {
  const { from, out = join(root, 'build/report') } = options;
  mkdirSync(out, { recursive: true });
  const run = from.length > 0 ? fromDesktops(from) : await measure(options);
  const [json, html] = [join(out, 'results.json'), join(out, 'report.html')];
  writeFileSync(json, `${JSON.stringify(run)}\n`);
  const sections = sectionsOf(run);
  writeFileSync(html, toHtml(sections));
  console.log(`${toText(sections)}\nSamples: ${escape(json)}\nReport:  ${escape(html)}`);
  // The mock server keeps its connections to the instances open, and so this process alive.
  if (options.desktop !== undefined) process.exit(0);
}

function fail(error: unknown): never {
  for (const line of `bench: ${toFailure(error).message}`.trim().split('\n')) {
    console.error(escape(line));
  }
  if (error instanceof UsageError) console.error('see ./run bench --help');
  process.exit(error instanceof UsageError ? 2 : 1);
}

// Exiting deletes the scratch folder, and ends the programs and clients that were started.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
process.on('uncaughtException', fail);

const options = parseOptions(process.argv.slice(2));
if (options.help) console.log(usage);
else if (options.docs === undefined) await report(options);
else await (await import('./report/docs.ts')).refreshDocs(options.docs, join(root, 'docs'));
