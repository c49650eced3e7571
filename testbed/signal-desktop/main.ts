// `./run desktop`: runs scenarios on Signal Desktop's own code, with the layer installed in it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

import { loadBuild } from './driver/build.ts';
import { findCheckout } from './driver/checkout.ts';
import { Stage } from './driver/stage.ts';
import { patience, Stall } from './driver/waiting.ts';
import { requireIsolation } from './isolation.ts';
import { Cast } from './scenarios/cast.ts';
import type { Scenario } from './scenarios/cast.ts';
import { scenarios } from './scenarios/index.ts';

const USAGE = `usage: ./run desktop DIR [SCENARIO...] [OPTION...]

Runs the scenarios, or those named, on the built Signal Desktop checkout in DIR.

  --pqwrap DIR        test the pqwrap that is built in DIR, instead of this one
  --patience SECONDS  how long a wait may last before it is a stall (default ${patience.ms / 1000})
  --keep              keep the logs and profiles even if all goes well

Scenarios:
${scenarios.map(({ name, claim }) => `  ${name.padEnd(18)}${claim}`).join('\n')}`;

const Status = { passed: 0, failed: 1, misused: 2 };

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function select(names: string[]): Scenario[] {
  const unknown = names.find((name) => !scenarios.some((scenario) => scenario.name === name));
  if (unknown !== undefined) throw new Error(`there is no scenario '${unknown}'`);
  return scenarios.filter(({ name }) => names.length === 0 || names.includes(name));
}

async function readCommandLine() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      pqwrap: { type: 'string', default: join(import.meta.dirname, '../..') },
      patience: { type: 'string', default: String(patience.ms / 1000) },
      keep: { type: 'boolean', default: false },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return undefined;
  const [folder, ...names] = positionals;
  if (folder === undefined) throw new Error('name the folder of a built Signal Desktop checkout');
  patience.ms = Number(values.patience) * 1000;
  if (!(patience.ms > 0)) throw new Error('--patience takes a number of seconds');
  requireIsolation();
  return {
    selected: select(names),
    checkout: findCheckout(folder),
    build: await loadBuild(resolve(values.pqwrap)),
    keep: values.keep,
  };
}

/** Runs one scenario, and lists what went wrong. Leaks are looked for even after a failure. */
async function judge(cast: Cast, scenario: Scenario): Promise<string[]> {
  const problems: string[] = [];
  const note = (error: unknown) => {
    problems.push(`${error instanceof Stall ? 'stall' : 'failure'}: ${messageOf(error)}`);
  };
  await scenario
    .run(cast)
    .then(() => cast.stage.settle())
    .catch(note);
  problems.unshift(...(await cast.leaks()).map((leak) => `leak: ${leak}`));
  await cast.reset(problems.length === 0 && !scenario.spoils).catch(async (error: unknown) => {
    note(error);
    await cast.reset(false);
  });
  return problems;
}

/** Gives the number of scenarios that failed. */
async function runAll(stage: Stage, selected: Scenario[]): Promise<number> {
  const cast = new Cast(stage);
  let failed = 0;
  for (const scenario of selected) {
    const start = performance.now();
    const problems = await judge(cast, scenario);
    const seconds = ((performance.now() - start) / 1000).toFixed(0).padStart(3);
    const verdict = problems.length === 0 ? 'ok  ' : 'FAIL';
    console.log(`${verdict} ${seconds} s  ${scenario.name}: ${scenario.claim}`);
    for (const problem of problems) console.log(problem.trimEnd().replace(/^/gm, ' '.repeat(12)));
    if (problems.length > 0) failed++;
  }
  return failed;
}

async function main(): Promise<number> {
  let options;
  try {
    options = await readCommandLine();
  } catch (error) {
    console.error(`desktop: ${messageOf(error)}\nhint: see ./run desktop --help`);
    return Status.misused;
  }
  if (!options) {
    console.log(USAGE);
    return Status.passed;
  }

  const { selected, checkout, build } = options;
  const folder = mkdtempSync(join(tmpdir(), 'pqwrap-desktop-'));
  let { keep } = options;
  // However this process ends, the instances follow it as soon as their channels close.
  process.once('SIGINT', () => process.exit(130));
  process.once('exit', () => {
    if (keep) console.log(`The logs and profiles are in ${folder}`);
    else rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  const stage = await Stage.start({ checkout, build, folder });
  const failed = await runAll(stage, selected);
  await stage.killAll();
  console.log(`${selected.length - failed} of ${selected.length} scenarios passed`);
  keep ||= failed > 0;
  return failed > 0 ? Status.failed : Status.passed;
}

// The mock server has no way to close its connections.
process.exit(await main());
