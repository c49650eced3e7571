// How much is measured between instances of Desktop, which is far slower than the testbed's client.
import { plans } from '../run.ts';
import type { LayerName, Plan } from '../run.ts';

/** The study's construction is a patch to Desktop, and so is not among them. */
export const desktopLayers = ['stock', 'seal', 'session'] as const satisfies LayerName[];
export type DesktopLayer = (typeof desktopLayers)[number];

export const desktopPlans = {
  full: {
    ...plans.full,
    messageRounds: 60,
    imageRounds: 6,
    burstRounds: 2,
    burstSize: 100,
    steadySeconds: 15,
  },
  quick: {
    ...plans.quick,
    messageRounds: 10,
    imageRounds: 1,
    burstRounds: 1,
    burstSize: 20,
    steadySeconds: 2,
  },
} satisfies Record<string, Plan>;
