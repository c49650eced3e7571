// The transcripts that are published.
import { ALL_KEMS } from './kem.ts';
import { conversation, expiredCard, lostPrekey, SCENARIOS } from './scenarios.ts';
import { TIMED_SCENARIOS } from './timed-scenarios.ts';
import type { Plan } from './transcript.ts';

export const PLANS: Plan[] = [
  ...ALL_KEMS.map((kem): Plan => ({
    name: kem,
    scenario: conversation,
    kems: [kem, kem],
    inFull: true,
  })),
  { name: 'mixed', scenario: conversation, kems: ['x-wing', 'ml-kem-1024'] },
  { name: 'expired-card', scenario: expiredCard, staleCard: 0 },
  { name: 'lost-prekey', scenario: lostPrekey, staleCard: 10 },
  ...Object.entries(SCENARIOS).map(([name, scenario]) => ({ name, scenario })),
  ...Object.entries(TIMED_SCENARIOS).map(([name, scenario]) => ({
    name,
    scenario,
    prekeyDays: 90,
  })),
];
