// What the panel's screens share: the stage on which they are drawn, and their common parts.
import { button, type Child, element } from './dom.ts';
import type {
  Change,
  Conversation,
  ConversationView,
  DemandView,
  DeviceView,
  Handover,
  PersonView,
  Protection,
  SafetyLines,
} from './protection.ts';

/** One key, as it was when the user chose it. */
export interface Chosen {
  person: PersonView;
  device: DeviceView;
  own: boolean;
}

export type Screen =
  | { is: 'overview' }
  | { is: 'require'; on: boolean }
  | { is: 'ignore'; demand: DemandView }
  | { is: 'compare'; chosen: Chosen; lines: SafetyLines }
  | { is: 'remove' | 'retire' | 'handover'; chosen: Chosen }
  | { is: 'saved' | 'opened'; handover: Handover };

/** What a screen is about, and what its buttons can do. */
export interface Stage {
  conversation: Conversation;
  title: string;
  view: ConversationView;
  layer: Protection;
  go: (screen: Screen) => void;
  compare: (chosen: Chosen) => void;
  /** Makes the change, goes to `next` or the overview, and says `done` there. */
  change: (change: Change, done: string, next?: Screen) => void;
  /** Runs `work`, and says why if it fails. */
  attempt: (work: () => unknown) => void;
  invite: () => void;
}

export interface Drawing {
  heading: Child[];
  body: Child[];
}

export const text = (...words: Child[]) => element('p', '', words);
export const hint = (...words: Child[]) => element('p', 'hint', words);
export const buttons = (...all: Child[]) => element('div', 'buttons', all);
export const list = (items: Child[]) => element('ul', 'list', items);
export const section = (heading: string, ...body: Child[]) =>
  element('section', 'section', [element('h3', '', heading), ...body]);
export const cancel = ({ go }: Stage) =>
  button('button', 'cancel', 'Cancel', () => go({ is: 'overview' }));
/** The row of buttons that ends a screen. */
export const answers = (...all: Child[]) => element('div', 'buttons last', all);

/** A number in groups of five digits, set out to be read aloud. */
export function digitsOf(number: string): HTMLElement {
  const groups = (number.match(/\d{5}/g) ?? []).map((five) => element('span', '', five));
  return element('p', 'digits', groups);
}
