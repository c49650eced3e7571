// The program of a client that runs as its own process. process.ts is the other end.
import { toFailure } from '../failure.ts';
import { Client } from './client.ts';
import type { Hooks } from './options.ts';
import type { Call, Reply, Start } from './process.ts';

function reply(message: Reply): void {
  if (process.connected) process.send?.(message);
}

/** Dies as in a power cut, once the events so far are with the parent. */
function crash(): Promise<void> {
  return new Promise(() => {
    process.send?.({}, () => process.kill(process.pid, 'SIGKILL'));
  });
}

let client: Client | undefined;

async function perform({ method, args }: Call): Promise<unknown> {
  if (method !== 'start') {
    if (!client) throw new Error('the client has not started');
    return (client[method] as (...args: unknown[]) => Promise<unknown>)(...args);
  }
  const { crashBeforeCommit, ...options } = args[0] as Start;
  const hooks: Hooks = {
    report: (event) => reply({ event }),
    beforeCommit: crashBeforeCommit ? crash : undefined,
  };
  client = await Client.start(options, hooks);
  return undefined;
}

process.on('message', (call: Call) => {
  perform(call).then(
    (result) => reply({ id: call.id, result }),
    (error: unknown) => reply({ id: call.id, failure: toFailure(error) }),
  );
});
// It never outlives its parent, however that ends.
process.on('disconnect', () => process.exit());
