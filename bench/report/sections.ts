import type { Run } from '../run.ts';
import { has } from './model.ts';
import type { Plot, Section } from './model.ts';
import { commandsSection, desktopSection, racesSection, trafficSection } from './peers.ts';
import { imagesSection, messagesSection, stressSection } from './study.ts';
import { targetsSection } from './targets.ts';

function factsSection({ facts, skipped }: Run): Section {
  const rows = [...Object.entries(facts), ...skipped.map((what) => ['Skipped', what])];
  return { id: 'facts', title: 'This run', note: '', head: ['Of', 'Value'], rows };
}

const races = ['cpp', 'node', 'libsignal', 'scale'];

/** Each section, and the samples of which it needs some. */
const makers: [make: (run: Run) => Section, prefixes: string[]][] = [
  [desktopSection, ['desktop']],
  [messagesSection, ['messages']],
  [imagesSection, ['images']],
  [stressSection, ['burst']],
  [racesSection, races],
  [commandsSection, ['commands']],
  [trafficSection, ['traffic']],
  [targetsSection, [...races, 'commands']],
];

function hasPoints({ series }: Plot): boolean {
  return series.some(({ points }) => points.some(([, y]) => y > 0));
}

/** The sections that a run has samples for. */
export function sectionsOf(run: Run): Section[] {
  const sections = makers
    .filter(([, prefixes]) => prefixes.some((prefix) => has(run, prefix)))
    .map(([make]) => make(run))
    .map((section) => ({ ...section, plots: section.plots?.filter(hasPoints) }));
  return [factsSection(run), ...sections];
}
