// Serves the demo's page on loopback. Every path starts with a random token, so that neither
// another user of the machine nor a web page can read the chats or act in them.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { stripTypeScriptTypes } from 'node:module';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { reasonOf } from '../../node/src/desktop/window/dom.ts';
import type { ChatCalls, LayerCalls, StageCalls, Topic } from './api.ts';
import type { World } from './world.ts';

const root = join(import.meta.dirname, '../..');
/** The page, and the window's own source, under the paths by which they import each other. */
const folders = ['testbed/window/page', 'node/src/desktop/window'];
const firstPage = 'testbed/window/page/stage.html';
const types: Partial<Record<string, string>> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.ts': 'text/javascript',
};
const headers = {
  'cache-control': 'no-store',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  // As in Desktop, styles may be inline and scripts may not.
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'self'",
};

const methods = {
  stage: ['users', 'writeFromPhone', 'replaceKey', 'setLayer', 'linkDesktop'],
  chat: ['chats', 'send', 'retry'],
  layer: ['view', 'signs', 'safetyNumber', 'exportContacts', 'previewContacts', 'change'],
} satisfies { stage: (keyof StageCalls)[]; chat: (keyof ChatCalls)[]; layer: (keyof LayerCalls)[] };

function readFiles(): Map<string, string> {
  const paths = folders.flatMap((folder) =>
    readdirSync(join(root, folder)).map((name) => `${folder}/${name}`),
  );
  return new Map(
    paths.map((path) => {
      const source = readFileSync(join(root, path), 'utf8');
      return [path, path.endsWith('.ts') ? stripTypeScriptTypes(source) : source];
    }),
  );
}

function reply(response: ServerResponse, status: number, type: string, body: string): void {
  response.writeHead(status, { ...headers, 'content-type': `${type}; charset=utf-8` }).end(body);
}

/** `path` is `stage/METHOD`, `chat/METHOD/DESKTOP` or `layer/METHOD/DESKTOP`. */
function call(world: World, path: string, args: unknown): Promise<unknown> {
  const [kind = '', method = '', id = ''] = path.split('/');
  const known = Object.entries<string[]>(methods).some(
    ([k, m]) => k === kind && m.includes(method),
  );
  if (!known || !Array.isArray(args)) throw new Error('there is no such call');
  const target =
    kind === 'stage' ? world.stage : kind === 'chat' ? world.chatOf(id) : world.layerOf(id);
  const work = Reflect.get(target, method) as (...values: unknown[]) => Promise<unknown>;
  return work.apply(target, args);
}

function streamChanges(world: World, response: ServerResponse): void {
  const tell = (topic: Topic) => response.write(`data: ${topic}\n\n`);
  response.writeHead(200, { ...headers, 'content-type': 'text/event-stream' });
  world.changes.on('change', tell);
  response.on('close', () => world.changes.off('change', tell));
  tell('chats');
}

/** Resolves to the page's address. It serves until `signal` aborts. */
export async function serve(world: World, signal: AbortSignal): Promise<string> {
  const files = readFiles();
  const prefix = Buffer.from(`/${randomBytes(16).toString('base64url')}/`);

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const target = Buffer.from(request.url?.split('?')[0] ?? '');
    // The token without its slash is the same address, as a person would see it.
    const start = Buffer.concat([target, Buffer.from('/')], prefix.length);
    if (!timingSafeEqual(start, prefix)) {
      reply(response, 404, 'text/plain', 'Use the whole address that the demo printed.\n');
      return;
    }
    const path = target.subarray(prefix.length).toString();
    const file = files.get(path);
    if (request.method === 'POST') {
      const result = await call(world, path, await json(request));
      reply(response, 200, 'application/json', JSON.stringify(result ?? null));
    } else if (path === '') {
      response.writeHead(302, { ...headers, location: prefix.toString() + firstPage }).end();
    } else if (path === 'changes') {
      streamChanges(world, response);
    } else if (file === undefined) {
      reply(response, 404, 'text/plain', 'There is no such page.\n');
    } else {
      reply(response, 200, types[extname(path)] ?? 'text/plain', file);
    }
  }

  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => {
      reply(response, 400, 'text/plain', reasonOf(error));
    });
  });
  signal.addEventListener('abort', () => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix.toString()}`;
}
