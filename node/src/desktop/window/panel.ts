// The panel behind the badge: a modal dialog that moves between the screens of screens.ts, keeps
// the keyboard's focus in a sensible place, and passes the user's decisions to the layer.
import type { OpenConversation } from './desktop-page.ts';
import { button, element, fill, icon, reasonOf } from './dom.ts';
import type { Change, ConversationView, Protection } from './protection.ts';
import { draw, keysOf } from './screens.ts';
import type { Chosen, Screen } from './stage.ts';

const OVERVIEW: Screen = { is: 'overview' };

interface Subject {
  open: OpenConversation;
  view: ConversationView;
}

export class Panel {
  readonly #layer: Protection;
  readonly #heading = element('h2', '', [], { id: 'pqwrap-heading', tabindex: '-1' });
  readonly #back = button('icon-button', 'back', icon('back'), () => this.#go(OVERVIEW), {
    'aria-label': 'Back',
  });
  readonly #outcome = element('p', 'outcome', [], { role: 'status' });
  readonly #body = element('div', 'body');
  readonly #dialog: HTMLDialogElement;
  #subject: Subject | undefined;
  #screen = OVERVIEW;
  /** The action of the overview's button that led to the present screen. */
  #cameFrom: string | undefined;

  constructor(layer: Protection, onClose: () => void) {
    this.#layer = layer;
    const close = button('icon-button', 'close', icon('close'), () => this.close(), {
      'aria-label': 'Close',
    });
    const top = element('div', 'top', [this.#back, this.#heading, close]);
    const dialog = element('dialog', 'root panel', [top, this.#outcome, this.#body], {
      'aria-labelledby': this.#heading.id,
    });
    dialog.addEventListener('keydown', (event) => {
      // Desktop's own shortcuts must not act behind the panel: Escape would leave the conversation.
      event.stopPropagation();
      if (event.key !== 'Escape' || this.#screen.is === 'overview') return;
      event.preventDefault();
      this.#go(OVERVIEW);
    });
    // Its children cover it, so only a press on the backdrop has the dialog as its target.
    dialog.addEventListener('mousedown', (event) => {
      if (event.target === dialog) this.close();
    });
    dialog.addEventListener('close', () => {
      if (dialog.open) return;
      dialog.remove();
      if (document.activeElement === document.body) onClose();
    });
    this.#dialog = dialog;
  }

  /** Follows the layer. A screen that asks about one key stays on that key, whatever comes. */
  update(open: OpenConversation, view: ConversationView): void {
    const changed = JSON.stringify(view) !== JSON.stringify(this.#subject?.view);
    this.#subject = { open, view };
    if (changed && this.#dialog.open) this.#draw(this.#focusedAction());
  }

  open(): void {
    if (this.#dialog.open) return;
    document.body.append(this.#dialog);
    this.#dialog.showModal();
    this.#cameFrom = undefined;
    this.#screen = OVERVIEW;
    this.#say('');
    this.#draw(undefined);
  }

  /** Opens at the changed key, if one still waits. */
  review(): void {
    this.open();
    const keys = this.#subject ? keysOf(this.#subject.view) : [];
    const changed = keys.find(({ device }) => device.status === 'changed');
    if (changed) this.#compare(changed);
  }

  close(): void {
    if (this.#dialog.open) this.#dialog.close();
  }

  /** Runs `work`, and opens to say why if it fails. */
  attempt(work: () => unknown): void {
    Promise.resolve()
      .then(work)
      .catch((error: unknown) => {
        this.open();
        this.#say(`That did not work: ${reasonOf(error)}.`, true);
      });
  }

  #compare(chosen: Chosen): void {
    const { person, device } = chosen;
    const { fingerprint } = device;
    this.attempt(async () => {
      const lines = await this.#layer.safetyNumber({ address: person.address, fingerprint });
      this.#go({ is: 'compare', chosen, lines });
    });
  }

  #change({ open }: Subject, change: Change, done: string, next = OVERVIEW): void {
    this.attempt(async () => {
      await this.#layer.change(change);
      const view = await this.#layer.view(open.conversation);
      if (!this.#dialog.open) return;
      this.#subject = { open, view };
      this.#go(next);
      this.#say(done);
    });
  }

  #invite({ open, view }: Subject): void {
    this.attempt(async () => {
      await open.send(view.invitation);
      this.#say('The invitation is on its way.');
    });
  }

  #say(words: string, failed = false): void {
    this.#outcome.classList.toggle('pqwrap-failed', failed);
    fill(this.#outcome, words);
  }

  #focusedAction(): string | undefined {
    return document.activeElement?.getAttribute('data-pqwrap-action') ?? undefined;
  }

  // A new screen starts at its heading, so that a key held down confirms nothing.
  #go(screen: Screen): void {
    if (this.#screen.is === 'overview') this.#cameFrom = this.#focusedAction();
    this.#screen = screen;
    this.#say('');
    this.#draw(screen.is === 'overview' ? this.#cameFrom : undefined);
  }

  #draw(focus: string | undefined): void {
    const subject = this.#subject;
    if (!subject) return;
    const { heading, body } = draw(this.#screen, {
      conversation: subject.open.conversation,
      title: subject.open.title,
      view: subject.view,
      layer: this.#layer,
      go: (screen) => this.#go(screen),
      compare: (chosen) => this.#compare(chosen),
      change: (change, done, next) => this.#change(subject, change, done, next),
      attempt: (work) => this.attempt(work),
      invite: () => this.#invite(subject),
    });
    this.#dialog.dataset.pqwrapScreen = this.#screen.is;
    this.#back.hidden = this.#screen.is === 'overview';
    fill(this.#heading, heading);
    fill(this.#body, body);
    const controls = [...this.#dialog.querySelectorAll<HTMLElement>('button:not([hidden])')];
    (controls.find(({ dataset }) => dataset.pqwrapAction === focus) ?? this.#heading).focus();
  }
}
