// Builds the window's elements. Strings only ever become text nodes, so no name can become markup.

export type Child = Node | string | false | null | undefined;
type Attributes = Record<string, string | undefined>;

/** An element of ours. `classes` are given without the prefix that keeps them apart from Desktop's. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classes: string,
  children: Child | Child[] = [],
  attributes: Attributes = {},
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (classes) made.className = classes.replace(/\S+/g, 'pqwrap-$&');
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) made.setAttribute(key, value);
  }
  fill(made, children);
  return made;
}

/** Replaces all that `parent` holds. */
export function fill(parent: Element, children: Child | Child[]): void {
  parent.replaceChildren(...[children].flat().filter((child): child is Node | string => !!child));
}

/** A name that someone else chose, set apart so that it cannot reorder the words around it. */
export function name(text: string): HTMLElement {
  return element('bdi', 'name', text.replace(/[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu, ''));
}

/** `action` names the button for focus, which returns to it when the panel is drawn again. */
export function button(
  classes: string,
  action: string,
  label: Child | Child[],
  onClick: () => void,
  attributes: Attributes = {},
): HTMLButtonElement {
  const made = element('button', classes, label, {
    type: 'button',
    'data-pqwrap-action': action,
    ...attributes,
  });
  made.addEventListener('click', onClick);
  return made;
}

// Each is one stroked path on a grid of 16. Their shapes differ, so none depends on its colour.
const SHIELD = 'M8 1.6 2.6 3.5v4.2c0 3.2 2.2 5.5 5.4 6.7 3.2-1.2 5.4-3.5 5.4-6.7V3.5Z';
const CIRCLE = 'M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8Z';
const ICONS = {
  off: `${SHIELD}M2 14 14 2`,
  copy: 'M5.6 5.6h7.8v7.8H5.6ZM2.6 10.4V2.6h7.8',
  shield: SHIELD,
  verified: `${SHIELD}M5.6 7.9l1.7 1.7 3.2-3.4`,
  warning: 'M8 2 1.6 13.4h12.8ZM8 6.4v3.2M8 11.5v.01',
  question: `${CIRCLE}M6.3 6.4a1.75 1.75 0 1 1 2.6 1.5c-.6.4-.9.7-.9 1.3M8 11.3v.01`,
  stop: `${CIRCLE}M5.2 8h5.6`,
  letter: 'M2 3.6h12v8.8H2ZM2.4 4.2 8 8.8l5.6-4.6',
  computer: 'M3 3.4h10v7H3ZM1.4 12.8h13.2',
  close: 'M3.5 3.5l9 9M12.5 3.5l-9 9',
  back: 'M10.2 2.8 5 8l5.2 5.2',
};

export type Icon = keyof typeof ICONS;

export function icon(which: Icon): SVGElement {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('class', 'pqwrap-icon');
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', ICONS[which]);
  return svg;
}

/** What a failure says to the user. */
export function reasonOf(error: unknown): string {
  const { message, hint } = Object(error) as { message?: unknown; hint?: unknown };
  const parts = [message, hint].filter((part) => typeof part === 'string' && part !== '');
  return parts.join('; ') || 'no reason was given';
}
