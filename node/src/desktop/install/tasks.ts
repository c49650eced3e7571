// Work that root hands to a process of its own: what must be done with a user's rights alone, and
// what may crash.
import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import { join } from 'node:path';

import { Failure, Status, asFailure } from '../failure.ts';
import { parseObject } from '../files.ts';
import type { Wiring } from '../host/entry.ts';
import type { Choices } from './options.ts';
import { warn } from './terminal.ts';
import { type User, findUser, isRoot } from './user.ts';

type Task =
  | { name: 'enrol'; choices: Choices }
  | { name: 'probe'; scratch: string }
  | { name: 'guard' | 'unguard'; settings: string };

/** What child.ts is told. */
export interface Order {
  readonly task: Task;
  readonly root: string;
  readonly user?: User;
}

/** What child.ts answers. */
export type Reply = { result: unknown } | { failure: [number, string, string] };

// Nobody is there to press Ctrl-C, and a user's named pipe must not hold up the package manager.
const UNATTENDED_TIMEOUT_MS = 120_000;

/** With no terminal, nothing that runs as the user can type into root's. */
const UNATTENDED = {
  stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  detached: true,
  cwd: '/',
  timeout: UNATTENDED_TIMEOUT_MS,
  killSignal: 'SIGKILL',
} satisfies SpawnSyncOptions & { detached: boolean };

function runTask(order: Order, options: SpawnSyncOptions): unknown {
  const program = join(import.meta.dirname, 'child.js');
  const child = spawnSync(process.execPath, [program, JSON.stringify(order)], options);
  if (child.status !== 0) {
    const how = child.signal ?? `status ${String(child.status)}`;
    throw new Failure(Status.io, `the step "${order.task.name}" ended early (${how})`);
  }
  const reply = parseObject(Buffer.from(child.output[3] ?? '')) as Reply;
  if ('failure' in reply) throw new Failure(...reply.failure);
  return reply.result;
}

/** The user's side of an install, with the terminal for its questions. */
export function enrolAs(user: User, root: string, choices: Choices): Wiring {
  const order = { task: { name: 'enrol', choices }, root, user } as const;
  return runTask(order, { stdio: ['inherit', 'inherit', 'inherit', 'pipe'] }) as Wiring;
}

/** `probe`, where a libsignal that crashes is only one more that is refused. */
export function probeApart(root: string, scratch: string): string[] {
  return runTask({ task: { name: 'probe', scratch }, root }, UNATTENDED) as string[];
}

/**
 * Renews or removes the launcher and menu entries of whoever owns `settings`, as that user. Root
 * takes nothing from the file but its owner, and the work is done in that owner's own home.
 */
export function tendLauncher(name: 'guard' | 'unguard', root: string, settings: string): void {
  try {
    const user = isRoot() ? findUser(lstatSync(settings).uid) : undefined;
    const env = { PATH: '/usr/local/bin:/usr/bin:/bin', HOME: user?.home };
    runTask({ task: { name, settings }, root, user }, { ...UNATTENDED, env });
  } catch (error) {
    warn(`the launcher for ${root} was left as it is: ${asFailure(error).message}`);
  }
}
