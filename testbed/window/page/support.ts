// What the demo's two pages share.
import type { ChatCalls, LayerCalls, StageCalls } from '../api.ts';

interface Calls {
  stage: StageCalls;
  chat: ChatCalls;
  layer: LayerCalls;
}

/** Where the server's own paths start: just after the token. */
export const base = new URL('../../../', import.meta.url);

/** An object whose every method is a call to the server. */
export function remote<Kind extends keyof Calls>(kind: Kind, desktop = ''): Calls[Kind] {
  const call = async (method: string, args: unknown[]): Promise<unknown> => {
    const url = new URL(`${kind}/${method}/${desktop}`, base);
    const response = await fetch(url, { method: 'POST', body: JSON.stringify(args) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  };
  return new Proxy({} as Calls[Kind], {
    get:
      (_, method: string) =>
      (...args: unknown[]) =>
        call(method, args),
  });
}

export function find<T extends HTMLElement>(root: ParentNode, selector: string, type: new () => T) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** A copy of the element in a template. Each of `texts` goes into the part with that class. */
export function copyOf(template: string, texts: Record<string, string> = {}): HTMLElement {
  const { content } = find(document, `#${template}`, HTMLTemplateElement);
  const copy = find(document.importNode(content, true), '*', HTMLElement);
  for (const [part, text] of Object.entries(texts)) {
    find(copy, `.${part}`, HTMLElement).textContent = text;
  }
  return copy;
}

/** Passes on what is written in a form's one field, and empties it. */
export function onWrite(form: HTMLFormElement, write: (text: string) => void): void {
  const field = find(form, 'input', HTMLInputElement);
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (field.value.trim() !== '') write(field.value);
    field.value = '';
  });
}

/** Gives the page the class by which Desktop says that it is dark. */
export function followColourScheme(): void {
  const dark = matchMedia('(prefers-color-scheme: dark)');
  const apply = () => document.body.classList.toggle('dark-theme', dark.matches);
  dark.addEventListener('change', apply);
  apply();
}
