// Someone who uses pqwrap's badge, signs and panel in Desktop's own page, by events on them.
/// <reference lib="dom" />
import type { Target, WindowUser } from '../../window/journey.ts';
import type { Address, Desktop } from './desktop.ts';
import { until } from './waiting.ts';

/** Runs in the window. It gives nothing until the target is there, and can be pressed if asked. */
function touch(_: unknown, { css, message }: Target, press: boolean): { text: string } | undefined {
  const rows = [...document.querySelectorAll('[data-message-id]')];
  const scopes = message ? rows.filter((row) => row.textContent.includes(message)) : [document];
  const element = scopes.flatMap((scope) => [...scope.querySelectorAll<HTMLElement>(css)]).at(-1);
  if (!element) return undefined;
  const text = element.textContent;
  if (!press) return { text };
  // jsdom has no layout, so this is all that can keep a pointer from a control.
  const dialog = document.querySelector('dialog[open]');
  if (element.closest('[hidden], :disabled') || dialog?.contains(element) === false)
    return undefined;
  element.focus();
  for (const type of ['mousedown', 'mouseup', 'click']) {
    element.dispatchEvent(new MouseEvent(type, { bubbles: true, cancelable: true }));
  }
  return { text };
}

export class PageUser implements WindowUser {
  readonly #desktop: Desktop;
  readonly #conversation: Address;

  constructor(desktop: Desktop, conversation: Address) {
    this.#desktop = desktop;
    this.#conversation = conversation;
  }

  async open(): Promise<void> {
    await this.#desktop.open(this.#conversation);
  }

  async write(text: string): Promise<void> {
    await this.#desktop.write(this.#conversation, text);
  }

  async press(target: Target): Promise<void> {
    await this.#touch(target, true);
  }

  read(target: Target): Promise<string> {
    return this.#touch(target, false);
  }

  async #touch(target: Target, press: boolean): Promise<string> {
    const where = target.message === undefined ? '' : ` at "${target.message}"`;
    const what = `${this.#desktop.name}'s page has ${target.css}${where}`;
    return (await until(what, () => this.#desktop.evaluate(touch, target, press))).text;
  }
}
