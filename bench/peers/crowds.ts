// Work that must cost the same for each item at ten times the size: homes, and a paste.
import { randomBytes } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { armor, Device, seal } from 'pqwrap';
import { built, execute, inFolder } from '../programs.ts';
import { interleave, requireSame } from '../race.ts';
import { messageSize } from '../run.ts';
import type { Bench } from '../run.ts';

const threads = (): number => readdirSync('/proc/self/task').length;

/** The smaller and the larger count, by the name of their samples. */
const sizesUpTo = (count: number) => Object.entries({ small: count / 10, large: count });

/** A server that loads many homes, each under a raw key, and keeps them all open. */
export function homes(bench: Bench): Promise<void> {
  return inFolder(bench, async (folder) => {
    const all = Array.from({ length: bench.run.plan.scale / 5 }, (_, number) => ({
      home: join(folder, String(number)),
      passphrase: `raw:${randomBytes(32).toString('hex')}`,
    }));
    for (const options of all) Device.create(options).close();
    const rounds = { step: 'many homes', rounds: 5 };
    await interleave(bench, rounds, sizesUpTo(all.length), ([size, count], note) => {
      const [start, before] = [performance.now(), threads()];
      const devices = all.slice(0, count).map((options) => Device.load(options));
      note(`scale/homes/${size}`, (performance.now() - start) / count);
      note(`scale/homes/${size}/threads`, threads() - before);
      for (const device of devices) device.close();
      return Promise.resolve();
    });
  });
}

/** A home with `count` contacts, and beside it a paste of one sealed message for each of them. */
function writePaste(home: string, count: number): void {
  const device = Device.create({ home });
  const messages = Array.from({ length: count }, (_, number) => {
    const contact = Device.create();
    device.addContact(`contact ${number}`, contact.card());
    contact.close();
    return armor(device.seal(`contact ${number}`, randomBytes(messageSize)));
  });
  // So that something opens, as in a real chat.
  writeFileSync(
    `${home}.txt`,
    [...messages, armor(seal(device.card(), Buffer.from('hi')))].join('\n'),
  );
  device.close();
}

/** `pqwrap open` on a chat that is full of our own sealed messages. */
export function paste(bench: Bench): Promise<void> {
  return inFolder(bench, async (folder) => {
    const sizes = sizesUpTo(bench.run.plan.scale);
    for (const [size, count] of sizes) writePaste(join(folder, size), count);
    await interleave(bench, { step: 'a paste', rounds: 5 }, sizes, async ([size, count], note) => {
      const start = performance.now();
      const opened = await execute(
        built('pqwrap'),
        ['--home', size, 'open', `${size}.txt`],
        folder,
      );
      note(`scale/paste/${size}`, (performance.now() - start) / count);
      requireSame(Buffer.from('hi'), Buffer.from(opened));
    });
  });
}
