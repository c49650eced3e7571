#!/usr/bin/env node
import { join } from 'node:path';

import { Failure, Status, asFailure, describe, printable } from './failure.ts';
import { parseObject, readIfPresent } from './files.ts';
import { install, uninstall } from './install/install.ts';
import { locate, usualPlace } from './install/locate.ts';
import { type Request, USAGE, parseRequest } from './install/options.ts';
import { asText, checkReady, report } from './install/status.ts';
import { becomeUser } from './install/user.ts';

function print(text: string): void {
  process.stdout.write(text);
}

function version(): string {
  const manifest = readIfPresent(join(import.meta.dirname, '../../../package.json'));
  return String(parseObject(manifest).version);
}

function showStatus(named: string, json: boolean): void {
  becomeUser();
  const found = report(locate(named));
  print(json ? `${JSON.stringify(found)}\n` : asText(found));
  checkReady(found);
}

function target({ app }: { app?: string }): string {
  if (process.platform !== 'linux') throw new Failure(Status.rejected, 'only Linux is supported');
  return app ?? usualPlace();
}

async function run(request: Request): Promise<void> {
  switch (request.command) {
    case 'help':
      print(USAGE);
      break;
    case 'version':
      print(`pqwrap-signal ${version()}\n`);
      break;
    case 'status':
      showStatus(target(request), request.json);
      break;
    case 'install':
      showStatus((await install(target(request), request.choices)).root, false);
      print('Quit Signal if it is running, then start it from the menu or the launcher.\n');
      break;
    case 'uninstall':
      print(`${printable(await uninstall(target(request)))} is stock. Your home stays.\n`);
  }
}

try {
  await run(parseRequest(process.argv.slice(2)));
} catch (error) {
  const failure = asFailure(error);
  process.stderr.write(describe(failure));
  process.exitCode = failure.status;
}
