// The demo's outer page: each user's Desktops in frames, the phone beside them, and buttons for
// what can happen to a Desktop.
import type { DesktopSummary, PhoneLine, UserName, UserSummary } from '../api.ts';
import { base, copyOf, find, followColourScheme, onWrite, remote } from './support.ts';

const stage = remote('stage');
const trouble = find(document, '#trouble', HTMLElement);

function report(error: unknown): void {
  trouble.textContent = error instanceof Error ? error.message : 'Something went wrong.';
}

class UserView {
  readonly #name: UserName;
  readonly #element: HTMLElement;
  readonly #frames = new Map<string, HTMLIFrameElement>();
  #hasLayer = true;

  constructor(name: UserName) {
    this.#name = name;
    this.#element = copyOf('user', { caption: `${name}’s phone` });
    this.#element.id = name;
    this.#element.ariaLabel = name;
    const field = find(this.#element, 'input', HTMLInputElement);
    field.placeholder = field.ariaLabel = `Write to ${name === 'Alice' ? 'Bob' : 'Alice'}`;
    onWrite(find(this.#element, 'form', HTMLFormElement), (body) => {
      stage.writeFromPhone(name, body).catch(report);
    });
    this.#onClick('.replace', () => stage.replaceKey(name));
    this.#onClick('.toggle', () => stage.setLayer(name, !this.#hasLayer));
    this.#onClick('.link', () => stage.linkDesktop(name));
    find(document, 'main', HTMLElement).append(this.#element);
  }

  show({ desktops, phone }: UserSummary): void {
    this.#hasLayer = desktops[0]?.hasLayer ?? false;
    this.#button('.toggle').textContent = this.#hasLayer ? 'Take pqwrap out' : 'Put pqwrap back';
    this.#button('.link').hidden = desktops.length > 1;
    for (const desktop of desktops) this.#showDesktop(desktop);
    this.#showPhone(phone);
  }

  #button(selector: string): HTMLButtonElement {
    return find(this.#element, selector, HTMLButtonElement);
  }

  #onClick(selector: string, work: () => Promise<void>): void {
    this.#button(selector).addEventListener('click', () => {
      if (this.#element.ariaBusy === 'true') return;
      this.#element.ariaBusy = 'true';
      work()
        .then(refresh)
        .catch(report)
        .finally(() => (this.#element.ariaBusy = 'false'));
    });
  }

  #showDesktop({ id, run, hasLayer }: DesktopSummary): void {
    let frame = this.#frames.get(id);
    if (!frame) {
      const caption = `${this.#name}’s ${this.#frames.size > 0 ? 'second ' : ''}Desktop`;
      const box = copyOf('desktop', { caption });
      frame = Object.assign(find(box, 'iframe', HTMLIFrameElement), { name: id, title: caption });
      find(this.#element, '.desktops', HTMLElement).append(box);
      this.#frames.set(id, frame);
    }
    const source = `chat.html?desktop=${id}&run=${run}${hasLayer ? '&layer' : ''}`;
    if (frame.getAttribute('src') !== source) frame.src = source;
  }

  #showPhone(lines: PhoneLine[]): void {
    const list = find(this.#element, '.lines', HTMLElement);
    for (const { ours, caption, body } of lines.slice(list.children.length)) {
      const item = list.appendChild(copyOf('phone-line', { from: caption, bubble: body }));
      item.classList.toggle('ours', ours);
      list.scrollTop = list.scrollHeight;
    }
  }
}

const views = new Map<UserName, UserView>();

async function refresh(): Promise<void> {
  for (const user of await stage.users()) {
    const view = views.get(user.name) ?? new UserView(user.name);
    views.set(user.name, view);
    view.show(user);
  }
}

followColourScheme();
// One stream serves all the frames, since a browser keeps only a few connections to a server.
const changes = new EventSource(new URL('changes', base));
changes.addEventListener('message', ({ data }) => {
  for (const frame of document.querySelectorAll('iframe')) frame.contentWindow?.postMessage(data);
  if (data === 'chats') refresh().catch(report);
});
changes.addEventListener('error', () => report(new Error('The demo has stopped.')));
