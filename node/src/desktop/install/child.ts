// The program that runs one task for `runTask`, and writes its reply to descriptor 3.
import { writeFileSync } from 'node:fs';

import { asFailure } from '../failure.ts';
import { remove } from '../files.ts';
import { addLauncher, findLauncher, removeLauncher } from './launcher.ts';
import { locate } from './locate.ts';
import { addMenuEntries, hasMenuEntries, removeMenuEntries } from './menu.ts';
import type { Order, Reply } from './tasks.ts';
import { surviveLostOutput } from './terminal.ts';
import { become, settingsPath } from './user.ts';

/**
 * Root does not know the user's environment. One who has moved the XDG folders is left alone,
 * since entries that cannot be found must keep their launcher.
 */
function usesUsualFolders(root: string, settings: string): boolean {
  return (
    settingsPath(root) === settings && findLauncher(root) !== undefined && hasMenuEntries(root)
  );
}

/** Code is loaded before root is given up, and the addon only by the tasks that need it. */
async function perform({ task, root, user }: Order): Promise<unknown> {
  switch (task.name) {
    case 'enrol': {
      const { enrol } = await import('./enrol.ts');
      become(user);
      return enrol(locate(root), task.choices);
    }
    case 'probe':
      return (await import('./probe.ts')).probe(locate(root), task.scratch);
    case 'guard': {
      become(user);
      const app = locate(root);
      if (usesUsualFolders(root, task.settings)) addMenuEntries(app, addLauncher(app));
      return null;
    }
    case 'unguard':
      become(user);
      if (!usesUsualFolders(root, task.settings)) return null;
      removeMenuEntries(root);
      removeLauncher(root);
      remove(task.settings);
      return null;
  }
}

async function reply(): Promise<Reply> {
  try {
    return { result: await perform(JSON.parse(process.argv[2] ?? '') as Order) };
  } catch (error) {
    const { status, message, hint } = asFailure(error);
    return { failure: [status, message, hint] };
  }
}

surviveLostOutput();
writeFileSync(3, JSON.stringify(await reply()));
