// A host's facts in the one form that node/addon/host.cpp reads.
import type { HostFacts } from './types.ts';

/** None of these throws. An empty string is not known. */
export interface Facts {
  self(): { account: string; phoneIdentity: string } | undefined;
  person(
    serviceId: string,
  ): { account: string; phoneIdentity: string; name: string; accepted?: boolean } | undefined;
  group(groupId: string): { members: string[]; title: string } | undefined;
}

function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}

/** A host whose insides have changed costs convenience, and must not stop a message. */
function unlessItThrows<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function factsOf(host: HostFacts): Facts {
  return {
    self: () =>
      unlessItThrows(() => {
        const self = host.self?.();
        return self && { account: text(self.account), phoneIdentity: text(self.phoneIdentity) };
      }),
    person: (serviceId) =>
      unlessItThrows(() => {
        const person = host.person?.(serviceId);
        if (!person) return undefined;
        const { account, phoneIdentity, name, accepted } = person;
        return {
          account: text(account),
          phoneIdentity: text(phoneIdentity),
          name: text(name),
          ...(typeof accepted === 'boolean' && { accepted }),
        };
      }),
    group: (groupId) =>
      unlessItThrows(() => {
        const group = host.group?.(groupId);
        // A list that cannot be read must not pass for one that says who is no member.
        if (!group?.members.every(text)) return undefined;
        return { members: [...group.members], title: text(group.title) };
      }),
  };
}
