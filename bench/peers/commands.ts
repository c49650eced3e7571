// The command against age with a post-quantum recipient, as whole processes.
import { randomBytes } from 'node:crypto';
import { appendFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { built, execute, inFolder, root } from '../programs.ts';
import { interleave } from '../race.ts';
import type { Note } from '../race.ts';
import { mebibyte, messageSize } from '../run.ts';
import type { Bench } from '../run.ts';

/** Each is given its input's name, and writes to standard output unless it `syncs`. */
interface Tool {
  name: string;
  send: string[];
  receive: string[];
  /** Writes with -o, and so waits for the disk. */
  syncs?: true;
}

interface Case extends Tool {
  input: string;
}

/** The command as `./run package` ships it, from the folder in which it is measured. */
const packaged = './package/bin/pqwrap';
const as = (home: string, ...args: string[]) => [packaged, '--home', home, ...args];
const open = as('bob', 'open');
const seal: Tool = { name: 'seal', send: as('alice', 'seal', '-r', 'bob'), receive: open };
const wrap: Tool = { name: 'wrap', send: as('alice', 'wrap', '-r', 'bob'), receive: open };
const age: Tool = {
  name: 'age',
  send: ['age', '-R', 'age.pub'],
  receive: ['age', '--decrypt', '-i', 'age.key'],
};
// What the kernel alone takes. Not cat, which some file systems let share the blocks.
const dd = ['sh', '-c', 'exec dd if="$0" bs=256K status=none'];
const copy: Tool = { name: 'copy', send: dd, receive: dd };

function writeRandom(path: string, size: number): void {
  const block = randomBytes(Math.min(size, mebibyte));
  writeFileSync(path, '');
  for (let left = size; left > 0; left -= block.length) {
    appendFileSync(path, block.subarray(0, left), { flush: left <= block.length });
  }
}

async function makeHomes(folder: string): Promise<void> {
  const run = (home: string, ...args: string[]) =>
    execute(packaged, ['--home', home, ...args], folder);
  const sides = [
    ['alice', 'bob'],
    ['bob', 'alice'],
  ] as const;
  for (const [self] of sides) {
    await run(self, 'init', '--name', self, '--no-passphrase');
    await run(self, 'card', '-o', `${self}.card`);
  }
  for (const [self, other] of sides) await run(self, 'add', other, `${other}.card`);
  for (const [self, other] of [...sides, ...sides]) {
    await run(self, 'wrap', '-r', other, '--force', '-o', 'greeting', 'short');
    await run(other, 'open', 'greeting');
  }
}

async function makeAgeKeys(bench: Bench, folder: string): Promise<Tool[]> {
  try {
    await execute('age-keygen', ['-pq', '-o', 'age.key'], folder);
    await execute('age-keygen', ['-y', '-o', 'age.pub', 'age.key'], folder);
    const version = (await execute('age', ['--version'])).trim();
    // Conda's build does not know its version, but older ones have no -pq.
    bench.run.facts.age = /\d/.test(version) ? version : '1.3 or newer';
    return [age];
  } catch {
    bench.run.skipped.push('age: version 1.3 or newer is not on the PATH');
    return [];
  }
}

async function roundTrip(folder: string, test: Case, note: Note): Promise<void> {
  const spawn = async (command: string[], input: string, output: string) => {
    const line = test.syncs
      ? [`${output}.stdout`, ...command, '-o', output, input]
      : [output, ...command, input];
    const measured = await execute(built('bench_spawn'), line, folder);
    return JSON.parse(measured) as { ms: number; mib: number };
  };
  const sent = await spawn(test.send, test.input, 'sent');
  const received = await spawn(test.receive, 'sent', 'received');
  await execute('cmp', [test.input, 'received'], folder);
  for (const file of ['sent', 'received', 'sent.stdout', 'received.stdout']) {
    rmSync(join(folder, file), { force: true });
  }
  const name = `commands/${test.input}/${test.name}`;
  note(`${name}/send`, sent.ms);
  note(`${name}/both`, sent.ms + received.ms);
  note(`${name}/mib`, Math.max(sent.mib, received.mib));
}

export function commands(bench: Bench): Promise<void> {
  const { fileMiB, fileRounds, commandRounds } = bench.run.plan;
  return inFolder(bench, async (folder) => {
    bench.progress('writing files', 0);
    writeRandom(join(folder, 'short'), messageSize);
    writeRandom(join(folder, 'file'), fileMiB * mebibyte);
    writeRandom(join(folder, 'tenth'), Math.round((fileMiB * mebibyte) / 10));
    const install = ['--prefix', join(folder, 'package'), '--component', 'command', '--strip'];
    await execute('cmake', ['--install', join(root, 'build'), ...install]);
    await makeHomes(folder);
    const peers = await makeAgeKeys(bench, folder);

    const on = (input: string, ...tools: Tool[]) => tools.map((tool) => ({ ...tool, input }));
    const turn = (test: Case, note: Note) => roundTrip(folder, test, note);
    const short = on('short', wrap, ...peers);
    await interleave(bench, { step: 'short messages', rounds: commandRounds }, short, turn);
    const synced: Tool = { ...seal, name: 'seal-synced', syncs: true };
    const long = [...on('file', seal, synced, copy, ...peers), ...on('tenth', seal, copy)];
    await interleave(bench, { step: 'files', rounds: fileRounds }, long, turn);
  });
}
