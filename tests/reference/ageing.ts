// Ageing (A1 and A2) in docs/protocol.md. This implementation takes its clock to be right.
import { current, end, type Peer, type Session } from './state.ts';

const LIFE = 50 * 86_400;

function isSuperseded(peer: Peer, session: Session): boolean {
  const highest = current(peer);
  if (!highest?.peerConfirmed) return false;
  if (session.state === 'initiating') return !session.live;
  if (session.state === 'confirmed') return session !== highest;
  return (session.rank - highest.rank || (session.id < highest.id ? -1 : 1)) < 0;
}

/** Dates what has no date, and deletes what is too old. */
export function age(peer: Peer, now: number): void {
  const overdue: string[] = [];
  for (const session of peer.sessions) {
    if (session.state !== 'initiating') {
      const { receiving } = session;
      receiving.skipped = receiving.skipped.filter((key) => now < (key.since ??= now) + LIFE);
    }
    if (isSuperseded(peer, session)) session.supersededSince ??= now;
    if (now >= (session.supersededSince ?? now) + LIFE) overdue.push(session.id);
  }
  end(peer, overdue);
}
