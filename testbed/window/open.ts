// `./run demo --window`.
import type { Mode } from '../pqwrap-layer.ts';
import type { Testbed } from '../testbed.ts';
import { serve } from './server.ts';
import { World } from './world.ts';

/** Starts the clients, serves their page until `signal` aborts, and prints its address. */
export async function openWindow(bed: Testbed, mode: Mode, signal: AbortSignal): Promise<void> {
  const world = await World.create(bed, { mode });
  signal.addEventListener('abort', () => world.close());
  console.log(await serve(world, signal));
  console.error('Open that address in a browser. Ctrl-C ends the demo, and deletes all its files.');
  for (const { name, home } of world.homes()) {
    console.error(`The command, as ${name}: ./run pqwrap --home ${home} status`);
  }
}
