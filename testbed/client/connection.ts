// A client's ways to reach the local server. No other host is ever named.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:http2';
import type { IncomingHttpStatusHeader } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import type { Bytes, Libsignal, Signal } from '../libsignal.ts';

export interface Endpoint {
  port: number;
  certificateAuthority: string;
  trustRoots: readonly string[];
}

/** The real server's limit on one envelope's content. The mock has none. */
export const maxContentSize = 96 * 1024;

export const quietListener = { onConnectionInterrupted: (): void => undefined };

export function toBase64(bytes: Uint8Array | string): string {
  return Buffer.from(bytes).toString('base64');
}

export function fromBase64(text: string): Bytes {
  return Buffer.from(text, 'base64');
}

/** Fails as the real server would. Desktop's HTTP errors have their status as a numeric code. */
export function checkSize(content: Uint8Array): void {
  if (content.length > maxContentSize) {
    throw Object.assign(new Error('the server takes at most 96 KiB of content'), { code: 413 });
  }
}

export function localNet({ Net }: Libsignal, endpoint: Endpoint): Signal.Net.Net {
  const net = new Net.Net({
    localTestServer: true, // Without this, libsignal connects to Signal's own hosts.
    userAgent: 'pqwrap-testbed',
    TESTING_localServer_chatPort: endpoint.port,
    TESTING_localServer_cdsiPort: endpoint.port,
    TESTING_localServer_svr2Port: endpoint.port,
    TESTING_localServer_svrBPort: endpoint.port,
    TESTING_localServer_rootCertificateDer: new X509Certificate(endpoint.certificateAuthority).raw,
    TESTING_localServer_httpVersion: 2,
  });
  // The mock serves each of these calls over one transport only.
  const transports = new Map([
    ['grpc.MessagesSendMessage', 'ws'],
    ['grpc.MessagesAnonymousSendSingleRecipientMessage', 'ws'],
    ['grpc.MessagesAnonymousSendMultiRecipientMessage.2', 'true'],
    ['grpc.AttachmentsGetUploadForm', 'true'],
  ] as const);
  net.setRemoteConfig(transports, Net.BuildVariant.Production);
  return net;
}

interface JsonRequest {
  verb: 'GET' | 'PUT';
  path: string;
  json?: unknown;
  headers?: [string, string][];
}

export async function fetchJson<Reply>(
  chat: Signal.Net.ChatConnection,
  { verb, path, json, headers = [] }: JsonRequest,
): Promise<Reply> {
  const { status, body } = await chat.fetch({
    verb,
    path,
    headers: [['content-type', 'application/json'], ...headers],
    ...(json === undefined ? {} : { body: Buffer.from(JSON.stringify(json)) }),
  });
  if (status !== 200 || !body) throw new Error(`${verb} ${path} answered ${status}`);
  return JSON.parse(Buffer.from(body).toString()) as Reply;
}

/** libsignal hangs up after 45 s of silence, and the mock server sends nothing unasked. */
export function keepAlive(chats: Signal.Net.ChatConnection[]): NodeJS.Timeout {
  const ask = (chat: Signal.Net.ChatConnection) =>
    fetchJson(chat, { verb: 'GET', path: '/v1/keepalive' });
  // A connection that has failed says so by itself.
  return setInterval(() => void Promise.allSettled(chats.map(ask)), 15_000).unref();
}

/** Gets a file from the server's CDN or, given a body, posts one. */
export async function fetchCdn(
  { port, certificateAuthority: ca }: Endpoint,
  path: string,
  upload?: { headers: Record<string, string>; body: Uint8Array },
): Promise<Buffer<ArrayBuffer>> {
  // Over HTTP/1.1 a client may hang up before the mock has ended its answer, which crashes it.
  const session = connect(`https://127.0.0.1:${port}`, { ca });
  const method = upload ? 'POST' : 'GET';
  const stream = session.request({ ...upload?.headers, ':method': method, ':path': path });
  session.on('error', (error: Error) => stream.destroy(error));
  try {
    if (upload) stream.end(upload.body);
    const [headers] = (await once(stream, 'response')) as [IncomingHttpStatusHeader];
    const status = headers[':status'] ?? 0;
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}`);
    return await buffer(stream);
  } finally {
    session.close();
  }
}
