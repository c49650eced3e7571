import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, release, totalmem, type } from 'node:os';
import { join } from 'node:path';
import { built, execute, root } from './programs.ts';

function packageVersion(folder: string): string {
  const text = readFileSync(join(root, folder, 'package.json'), 'utf8');
  return (JSON.parse(text) as { version: string }).version;
}

const packages = ['@signalapp/libsignal-client', '@noble/post-quantum', '@noble/ciphers'];

/** What a reader needs in order to judge a run whose files are in `scratch`. */
export async function systemFacts(scratch: string): Promise<Record<string, string>> {
  const gibibytes = Math.round(totalmem() / 2 ** 30);
  const mounted = await execute('df', ['--output=fstype', scratch]).catch(() => 'unknown');
  return {
    Date: new Date().toISOString().slice(0, 10),
    Machine: `${cpus()[0]?.model.trim()}, ${availableParallelism()} cores, ${gibibytes} GiB`,
    System: `${type()} ${release()}`,
    'File system': mounted.trim().split('\n').at(-1) ?? '',
    'Load before the run': (loadavg()[0] ?? NaN).toFixed(2),
    pqwrap: packageVersion('.'),
  };
}

/** The same, with the versions of all that is raced. */
export async function machineFacts(scratch: string): Promise<Record<string, string>> {
  const native = JSON.parse(await execute(built('bench_races'), ['versions'])) as object;
  return {
    ...(await systemFacts(scratch)),
    ...native,
    Node: `${process.versions.node}, with OpenSSL ${process.versions.openssl}`,
    ...Object.fromEntries(packages.map((name) => [name, packageVersion(`node_modules/${name}`)])),
  };
}
