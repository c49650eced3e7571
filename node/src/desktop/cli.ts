#!/usr/bin/env node
// The command pqwrap-signal. Launchers name this file, so it stays at this path.
import { Failure, Status, printable } from './failure.ts';
import { install, uninstall, userToInstallFor } from './install/install.ts';
import { ownVersion } from './install/layer.ts';
import { locate, usualPlace } from './install/locate.ts';
import { findUnguarded } from './install/menu.ts';
import { type Request, type Target, USAGE, parseRequest } from './install/options.ts';
import { ageWarning, asText, checkReady, report } from './install/status.ts';
import { fail, surviveLostOutput, warn } from './install/terminal.ts';
import { type User, become, knownUser } from './install/user.ts';

function print(text: string): void {
  process.stdout.write(text);
}

function showStatus(named: string, user: User | undefined, json: boolean): void {
  become(user);
  const app = locate(named);
  const found = report(app);
  print(json ? `${JSON.stringify(found)}\n` : asText(found));
  checkReady(app, found);
  const tooOld = ageWarning(app, found);
  if (tooOld !== undefined) warn(tooOld);
  if (json || found.launcher === null) return;
  for (const path of findUnguarded(app, found.launcher)) {
    warn(`${path} starts Signal without checking for the layer; make it run ${found.launcher}`);
  }
}

function appOf({ app }: Target): string {
  if (process.platform !== 'linux') throw new Failure(Status.rejected, 'only Linux is supported');
  return app ?? usualPlace();
}

async function run(request: Request): Promise<void> {
  switch (request.command) {
    case 'help':
      print(USAGE);
      break;
    case 'version':
      print(`pqwrap-signal ${ownVersion()}\n`);
      break;
    case 'status':
      showStatus(appOf(request.target), knownUser(request.target.user), request.json);
      break;
    case 'install': {
      const named = appOf(request.target);
      const user = userToInstallFor(named, knownUser(request.target.user));
      showStatus((await install(named, request.choices, user)).root, user, false);
      print('Quit Signal if it is running, then start it from the menu or the launcher.\n');
      break;
    }
    case 'uninstall': {
      const root = await uninstall(appOf(request.target), knownUser(request.target.user));
      print(`${printable(root)} is stock. Your home stays.\n`);
    }
  }
}

surviveLostOutput();
try {
  await run(parseRequest(process.argv.slice(2)));
} catch (error) {
  fail(error);
}
