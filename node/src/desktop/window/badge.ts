// The badge in a conversation's header, which says its state and opens the panel.
import { button, element, fill, type Icon, icon } from './dom.ts';
import type { State } from './protection.ts';

/** `short` stands in for `label` in a narrow window. */
export const STATES: Record<State, { icon: Icon; label: string; short: string }> = {
  none: { icon: 'off', label: 'No pqwrap here', short: 'No pqwrap' },
  wrapped: { icon: 'copy', label: 'Wrapped, phones get a copy', short: 'Phone copy' },
  inside: { icon: 'shield', label: 'Kept inside, not verified', short: 'Not verified' },
  verified: { icon: 'verified', label: 'Kept inside, verified', short: 'Verified' },
  attention: { icon: 'warning', label: 'Needs you', short: 'Needs you' },
};

export class Badge {
  readonly element: HTMLElement;
  readonly #button: HTMLButtonElement;
  // A screen reader hears of a change of state through this, wherever the focus is.
  readonly #announcement = element('span', 'unseen', [], { role: 'status' });
  #state: State | undefined;

  constructor(openPanel: () => void) {
    this.#button = button('badge', 'open', [], openPanel, { 'aria-haspopup': 'dialog' });
    this.element = element('div', 'root header', [this.#button, this.#announcement]);
  }

  show(state: State): void {
    if (state === this.#state) return;
    const { icon: shape, label, short } = STATES[state];
    this.#button.dataset.pqwrapState = state;
    this.#button.title = `pqwrap: ${label}`;
    this.#button.setAttribute('aria-label', this.#button.title);
    fill(this.#button, [icon(shape), element('span', 'label', label, { 'data-short': short })]);
    fill(this.#announcement, this.#state && this.#button.title);
    this.#state = state;
  }

  focus(): void {
    this.#button.focus();
  }

  withdraw(): void {
    this.element.remove();
    this.#state = undefined;
  }
}
