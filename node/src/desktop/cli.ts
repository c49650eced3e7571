#!/usr/bin/env node
import { join } from 'node:path';

import { Failure, Status, asFailure, describe, printable } from './failure.ts';
import { parseObject, readIfPresent } from './files.ts';
import { install, uninstall } from './install.ts';
import { locate, usualPlace } from './locate.ts';
import { type Request, USAGE, parseRequest } from './options.ts';
import { asText, checkReady, report } from './status.ts';
import { becomeUser } from './user.ts';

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

async function run(request: Request): Promise<void> {
  if (request.command === 'help') return print(USAGE);
  if (request.command === 'version') return print(`pqwrap-signal ${version()}\n`);
  if (process.platform !== 'linux') throw new Failure(Status.rejected, 'only Linux is supported');
  const named = request.app ?? usualPlace();
  switch (request.command) {
    case 'status':
      return showStatus(named, request.json);
    case 'install':
      showStatus((await install(named, request.choices)).root, false);
      return print('Quit Signal if it is running, then start it from the menu or the launcher.\n');
    case 'uninstall':
      return print(`${printable(await uninstall(named))} is without the layer. The home stays.\n`);
  }
}

try {
  await run(parseRequest(process.argv.slice(2)));
} catch (error) {
  const failure = asFailure(error);
  process.stderr.write(describe(failure));
  process.exitCode = failure.status;
}
