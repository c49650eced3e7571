// Conversations in which days pass. They reach the C++ through their transcripts.
import { alternate, connect, fails, opens, provokeRepair, recover, say } from './scenarios.ts';
import type { Side } from './scenarios.ts';

export interface TimedSide extends Side {
  /** Lets that many days pass for this side. */
  wait(days: number): void;
}

export type TimedScenario = (a: TimedSide, b: TimedSide) => void;

const skippedKeysGo: TimedScenario = (a, b) => {
  connect(a, b);
  const [inTime, tooLate] = [a.send('in time'), a.send('too late')];
  say(a, b, 'overtaking');
  b.wait(49);
  const younger = a.send('younger');
  say(a, b, 'overtaking again');
  opens(b, inTime, 'in time');
  b.wait(1);
  fails(b, tooLate, 'out_of_step');
  opens(b, younger, 'younger');
  recover(b, a);
};

const supersededSessionsGo: TimedScenario = (a, b) => {
  connect(a, b);
  const [inTime, tooLate] = [a.send('in time'), a.send('too late')];
  provokeRepair(b, a);
  recover(b, a);
  b.wait(49);
  opens(b, inTime, 'in time');
  b.wait(1);
  fails(b, tooLate, 'unknown_session');
  recover(b, a);
};

/** `b` has confirmed a new session, but has not written since, so `a` goes on in the old one. */
const sessionsInUseStay: TimedScenario = (a, b) => {
  connect(a, b);
  provokeRepair(b, a);
  say(b, a, 'with an opening');
  say(a, b, 'with its reply');
  b.wait(55);
  say(a, b, 'still in the old session');
  alternate(b, a, 4);
};

export const TIMED_SCENARIOS: Record<string, TimedScenario> = {
  'skipped-keys-go': skippedKeysGo,
  'superseded-sessions-go': supersededSessionsGo,
  'sessions-in-use-stay': sessionsInUseStay,
};
