import assert from 'node:assert/strict';
import type { Contact, Policy } from 'pqwrap';
import { fields, formOf } from '../../../testbed/beneath.ts';
import type { Form } from '../../../testbed/beneath.ts';
import type { Group } from '../../../testbed/client/client.ts';
import { decodePadded, text } from '../../../testbed/content.ts';
import type { Content } from '../../../testbed/content.ts';
import type { Desktop, RunOptions } from '../../../testbed/desktop.ts';
import { sameAddress } from '../../../testbed/libsignal.ts';
import type { Address } from '../../../testbed/libsignal.ts';
import { pqwrap, withDevice } from '../../../testbed/pqwrap-layer.ts';
import type { Mode } from '../../../testbed/pqwrap-layer.ts';
import { fieldValue } from '../../../testbed/protobuf.ts';
import type { Crossing } from '../../../testbed/tap.ts';
import type { Testbed } from '../../../testbed/testbed.ts';

export const layered = { layer: pqwrap() };

/** The copies that one send made, as libsignal was given them. */
export class Copies {
  readonly #crossings: Crossing[];

  constructor(crossings: Crossing[]) {
    this.#crossings = crossings.filter(({ direction }) => direction === 'out');
  }

  /** The last, since a sender key or a failed attempt may have gone first. */
  crossingTo(device: Address): Crossing {
    const crossing = this.#crossings.findLast(({ peer }) => sameAddress(peer, device));
    assert.ok(crossing, 'there was no copy for that device');
    return crossing;
  }

  formsTo(...devices: Address[]): Form[] {
    return devices.map((device) => formOf(this.crossingTo(device)));
  }

  hasCardFor(device: Address): boolean {
    return fieldValue(decodePadded(this.crossingTo(device).beneath), fields.card) !== undefined;
  }

  get bySenderKey(): Crossing | undefined {
    return this.#crossings.findLast(({ senderKey }) => senderKey);
  }
}

/** Sends to a desktop's account or to a group, and waits for all that follows. */
export async function say(
  bed: Testbed,
  from: Desktop,
  to: Desktop | Group,
  what: string | Content,
): Promise<Copies> {
  const content = typeof what === 'string' ? text(what) : what;
  const before = from.crossings.length;
  await ('members' in to ? from.client.sendToGroup(to, content) : from.send(to, content));
  const copies = new Copies(from.crossings.slice(before));
  await bed.settle();
  return copies;
}

/** Empties every device's inbox, so that a scenario sees only what follows its set-up. */
export function clearInboxes(bed: Testbed): void {
  const phones = bed.accounts.map(({ phone }) => phone);
  for (const { inbox } of [...bed.desktops, ...phones]) inbox.length = 0;
}

/** After this they have each other's cards and a confirmed session. */
export async function acquaint(bed: Testbed, first: Desktop, second: Desktop): Promise<void> {
  await say(bed, first, second, 'hello');
  await say(bed, first, second, 'anyone there?');
  await say(bed, second, first, 'yes');
  clearInboxes(bed);
}

export async function acquaintedPair(
  bed: Testbed,
  how: Mode | RunOptions = 'session',
): Promise<[alice: Desktop, bob: Desktop]> {
  const run = typeof how === 'string' ? { layer: pqwrap({ mode: how }) } : how;
  const [alice, bob] = [await bed.addUser('Alice', run), await bed.addUser('Bob', run)];
  await acquaint(bed, alice, bob);
  return [alice, bob];
}

/** A person, a group, or a name or address as the user would type it. */
type Other = Desktop | Group | string;

export function conversation(other: Other): string {
  if (typeof other === 'string') return other;
  return 'members' in other ? Buffer.from(other.id).toString('base64') : other.aci;
}

export function setPolicy(user: { home: string }, other: Other, policy: Policy): void {
  withDevice(user, (device) => device.setPolicy(conversation(other), policy));
}

export function contactOf(user: Desktop, other: Other): Contact {
  return withDevice(user, (device) => device.contact(conversation(other)));
}

export function fingerprintOf(user: { home: string }): string {
  return withDevice(user, (device) => device.identity().fingerprint);
}

export function accept(user: Desktop, other: Desktop): void {
  const fingerprint = fingerprintOf(other);
  withDevice(user, (device) => device.accept(fingerprint, other.aci));
}

export function verify(user: Desktop, other: Desktop): void {
  const fingerprint = fingerprintOf(other);
  withDevice(user, (device) => device.verify(other.aci, fingerprint));
}

/** Two desktops of one account accept each other. */
export async function pairOwnDevices(bed: Testbed, one: Desktop, other: Desktop): Promise<void> {
  await acquaint(bed, one, other);
  accept(one, other);
  accept(other, one);
  await acquaint(bed, one, other);
}
