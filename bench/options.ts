import { parseArgs } from 'node:util';

export const parts = [
  'messages',
  'images',
  'stress',
  'cpp',
  'node',
  'libsignal',
  'commands',
  'scale',
  'syncs',
  'traffic',
] as const;
export type Part = (typeof parts)[number];

export const usage = `usage: ./run bench [--quick] [--only PART]... [--out FOLDER]
       ./run bench --desktop DIR [--quick] [--out FOLDER]
       ./run bench --from FILE... [--out FOLDER]
       ./run bench --docs RESULTS

  --quick         smaller counts, for a look in under a minute (a full run takes about five)
  --only PART     one of ${parts.join(', ')}
  --out FOLDER    where results.json and report.html go (default build/report)
  --desktop DIR   the study's experiments on the Signal Desktop checkout that is built in DIR
  --from FILE     measure nothing, and report on the timings that Signal Desktop has logged
  --docs RESULTS  measure nothing, and put a full run's figures into docs/performance.md`;

export class UsageError extends Error {}

export interface Options {
  help: boolean;
  quick: boolean;
  only: readonly Part[];
  out: string | undefined;
  desktop: string | undefined;
  from: string[];
  docs: string | undefined;
}

function parse(args: string[]) {
  try {
    return parseArgs({
      args,
      allowPositionals: true,
      options: {
        help: { type: 'boolean', short: 'h', default: false },
        quick: { type: 'boolean', default: false },
        only: { type: 'string', multiple: true, default: [] },
        out: { type: 'string' },
        desktop: { type: 'string' },
        from: { type: 'string', multiple: true, default: [] },
        docs: { type: 'string' },
      },
    });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

export function parseOptions(args: string[]): Options {
  const { values, positionals } = parse(args);
  const { help, quick, out, desktop, from, docs } = values;
  if (from.length === 0 && positionals.length > 0) {
    throw new UsageError(`unexpected argument '${positionals.join(' ')}'`);
  }
  const named = values.only.flatMap((list) => list.split(','));
  const unknown = named.find((name) => !parts.includes(name as Part));
  if (unknown !== undefined) throw new UsageError(`there is no part '${unknown}'`);
  const forms = [quick || named.length > 0, from.length > 0, docs !== undefined];
  if (forms.filter(Boolean).length > 1) {
    throw new UsageError('--from and --docs go neither together, nor with --quick or --only');
  }
  if (desktop !== undefined && (named.length > 0 || from.length > 0 || docs !== undefined)) {
    throw new UsageError('--desktop goes only with --quick and --out');
  }
  const only = parts.filter((part) => named.length === 0 || named.includes(part));
  return { help, quick, only, out, desktop, from: [...from, ...positionals], docs };
}
