// Someone who has broken Signal's own encryption, and only that.
import { cpSync, mkdirSync } from 'node:fs';
import { decodePadded, encode, pad, unpad } from '../../../testbed/content.ts';
import type { Desktop } from '../../../testbed/desktop.ts';
import type { LayerSpec } from '../../../testbed/layer.ts';
import type { Bytes } from '../../../testbed/libsignal.ts';
import { pqwrap, withDevice } from '../../../testbed/pqwrap-layer.ts';
import { field, isField } from '../../../testbed/protobuf.ts';
import type { Tamper } from '../../../testbed/tap.ts';
import type { Testbed } from '../../../testbed/testbed.ts';
import { layered } from './users.ts';

/** Changes one field of Content wherever it is present, or drops it if `change` returns nothing. */
export function rewriting(number: number, change: (raw: Bytes) => Bytes | undefined): Tamper {
  return (padded) => {
    const content = decodePadded(padded);
    const $unknown = content.$unknown.flatMap((raw) =>
      isField(raw, number) ? (change(raw) ?? []) : raw,
    );
    return pad(encode({ ...content, $unknown }));
  };
}

export function stripping(number: number): Tamper {
  return rewriting(number, () => undefined);
}

/** Puts a field into all Content, in the place of any that has its number. */
export function replacing(number: number, value: Bytes): Tamper {
  return (padded, from) =>
    pad(Buffer.concat([unpad(stripping(number)(padded, from)), field(number, value)]));
}

export const forgeries = ['stock', 'sealed', 'step 1'] as const;
export type Forgery = (typeof forgeries)[number];

/**
 * A sealed frame or a step 1 needs only the two public cards. The shortest way to one here is a copy
 * of the victim's home without its sessions, which never sees an answer and so proves nothing.
 */
function forgingLayer(victim: Desktop, target: Desktop, forgery: Forgery): LayerSpec | undefined {
  if (forgery === 'stock') return undefined;
  const home = `${victim.home}-${forgery}`;
  mkdirSync(home, { mode: 0o700 });
  cpSync(victim.home, home, { recursive: true });
  withDevice({ home }, (device) => {
    device.reset(target.aci);
    device.setPolicy(target.aci, 'auto');
  });
  return pqwrap({ home, mode: forgery === 'sealed' ? 'seal' : 'session' });
}

/** Runs `send` with the victim's Signal keys and address, then lets the target read the result. */
export async function poseAs(
  bed: Testbed,
  { victim, target, forgery }: { victim: Desktop; target: Desktop; forgery: Forgery },
  send: () => Promise<unknown>,
): Promise<void> {
  await Promise.all([victim.stop(), target.stop()]);
  await victim.start({ layer: forgingLayer(victim, target, forgery) });
  await send();
  await victim.start(layered);
  await target.start(layered);
  await bed.settle();
}
