import type { Run } from '../run.ts';
import { growthSection, syncsSection } from './costs.ts';
import { instancesSection } from './instances.ts';
import { has } from './model.ts';
import type { Plot, Section } from './model.ts';
import { commandsSection, desktopSection, racesSection, trafficSection } from './peers.ts';
import { imagesSection, messagesSection, stressSection } from './study.ts';
import { targetsSection } from './targets.ts';

function factsSection(run: Run): Section {
  const { facts, skipped } = run;
  const rows = [...Object.entries(facts), ...skipped.map((what) => ['Skipped', what])];
  const id = has(run, 'instances') ? 'instancesFacts' : 'facts';
  return { id, title: 'This run', note: '', head: ['Of', 'Value'], rows };
}

const races = ['cpp', 'node', 'libsignal', 'scale'];

/** Each section, and the samples of which it needs some. */
const makers: [make: (run: Run) => Section, prefixes: string[]][] = [
  [instancesSection, ['instances']],
  [desktopSection, ['desktop']],
  [messagesSection, ['messages']],
  [imagesSection, ['images']],
  [stressSection, ['burst']],
  [racesSection, races],
  [syncsSection, ['syncs']],
  [growthSection, ['growth']],
  [commandsSection, ['commands']],
  [trafficSection, ['traffic']],
  [targetsSection, [...races, 'commands', 'messages', 'burst', 'syncs']],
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
