// Who binds a conversation by their require, and the user's say in that.
import type { Group } from '../../../testbed/client/client.ts';
import type { Desktop } from '../../../testbed/desktop.ts';
import { withDevice } from '../../../testbed/pqwrap-layer.ts';
import { contactOf, conversation } from './users.ts';

/** The accounts whose `require` binds a conversation. */
export function demandersIn(user: Desktop, other: Desktop | Group): (string | null)[] {
  return withDevice(user, (device) =>
    device
      .demands(conversation(other))
      .filter(({ overridden }) => !overridden)
      .map(({ contact }) => device.contact(contact).address),
  );
}

export function override(user: Desktop, group: Group, demander: Desktop, overridden = true): void {
  const { name } = contactOf(user, demander);
  withDevice(user, (device) => device.overrideDemands(conversation(group), name, overridden));
}
