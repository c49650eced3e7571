// Brings a linked device up: its database, its layer, and its connections.
import { loadLayer } from '../layer.ts';
import type { HostFacts, Layer } from '../layer.ts';
import { loadLibsignal, loadZkGroup } from '../libsignal.ts';
import type { Libsignal, Signal } from '../libsignal.ts';
import { Tap } from '../tap.ts';
import { Chats } from './chats.ts';
import { fetchJson, fromBase64, localNet, quietListener } from './connection.ts';
import type { Endpoint } from './connection.ts';
import type { AnonymousChat, Chat, Context } from './context.ts';
import { Database } from './database.ts';
import { Directory } from './directory.ts';
import type { ClientOptions, Hooks } from './options.ts';
import { credentialsIn, openStores } from './store.ts';
import type { Credentials } from './store.ts';

async function startLayer(
  options: ClientOptions,
  { report, tamper }: Hooks,
  facts: HostFacts,
): Promise<Layer> {
  const real = await loadLibsignal(options.version);
  const tap = options.tap
    ? new Tap((crossing) => report({ type: 'crossing', crossing }), tamper)
    : undefined;
  const layer = await loadLayer(options.layer, {
    libsignal: tap?.beneath(real) ?? real,
    name: options.name,
    home: options.home,
    facts: options.facts ? facts : undefined,
    report: (event) => report({ type: 'layer', event }),
  });
  return { ...layer, libsignal: tap?.above(layer.libsignal) ?? layer.libsignal };
}

async function connect(
  signal: Libsignal,
  endpoint: Endpoint,
  { aci, deviceId, password }: Credentials,
  listener: Signal.Net.ChatServiceListener,
) {
  const net = localNet(signal, endpoint);
  const [chat, anonymousChat] = (await Promise.all([
    net.connectAuthenticatedChat(`${aci}.${deviceId}`, password, true, listener),
    net.connectUnauthenticatedChat(quietListener),
  ])) as [Chat, AnonymousChat];
  const path = '/v1/certificate/delivery';
  const reply = await fetchJson<{ certificate: string }>(chat, { verb: 'GET', path });
  const certificate = signal.SenderCertificate.deserialize(fromBase64(reply.certificate));
  return { endpoint, chat, anonymousChat, certificate };
}

/** Envelopes may reach `listener` before this resolves. */
export async function startUp(
  options: ClientOptions,
  hooks: Hooks,
  listener: Signal.Net.ChatServiceListener,
): Promise<{ context: Context; layer: Layer }> {
  const database = new Database(options.folder, options);
  const credentials = credentialsIn(database).get('own');
  if (!credentials) throw new Error('this client has not been linked');
  const directory = new Directory(database);
  await database.transact(() => directory.learn(options.shared));

  const facts = directory.facts({ account: credentials.aci, phoneIdentity: credentials.pni });
  const layer = await startLayer(options, hooks, facts);
  const signal = layer.libsignal;
  const identity = (kind: keyof Credentials['keys']) => ({
    self: signal.ProtocolAddress.new(credentials[kind], credentials.deviceId),
    store: openStores(signal, database, credentials.keys[kind], kind),
  });
  const context = {
    ...identity('aci'),
    ...(await connect(signal, options.endpoint, credentials, listener)),
    byNumber: identity('pni'),
    signal,
    zkGroup: await loadZkGroup(options.version),
    database,
    directory,
    chats: new Chats(database),
  };
  return { context, layer };
}
