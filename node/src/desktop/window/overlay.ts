// Keeps the badge, the signs and the panel in step with Desktop's page and with the layer.
//
// Nothing here is on the path of a message. If the page is not as expected, or the layer cannot be
// asked, all three withdraw until that passes, and encryption goes on.
import { Badge } from './badge.ts';
import {
  type DesktopWindow,
  openConversation,
  type OpenConversation,
  placeInHeader,
  type Row,
  watchPage,
} from './desktop-page.ts';
import { button, element, icon, reasonOf } from './dom.ts';
import { Panel } from './panel.ts';
import type { ConversationView, Protection } from './protection.ts';
import { type Remedy, Signs } from './signs.ts';
import { styles } from './styles.ts';

// A page that is half drawn looks wrong for a moment. Only a fault that lasts is worth a notice.
const PATIENCE_MS = 5000;

function showNotice(cause: unknown): void {
  const words = element('div', 'words', [
    element('strong', '', 'pqwrap cannot show its signs'),
    element(
      'p',
      '',
      'It still encrypts, and your settings still hold. To see them, run “pqwrap status”.',
    ),
    element('p', 'hint', `The cause: ${reasonOf(cause)}.`),
  ]);
  const dismiss = button('button', 'dismiss', 'OK', () => notice.remove());
  const notice = element('div', 'root notice', [icon('warning'), words, dismiss], {
    role: 'alert',
  });
  document.body.append(notice);
}

class Overlay {
  readonly #page: DesktopWindow;
  readonly #layer: Protection;
  readonly #style = element('style', '', styles);
  readonly #badge = new Badge(() => this.#panel.open());
  readonly #signs = new Signs((remedy, row) => this.#remedy(remedy, row));
  readonly #panel: Panel;

  #open: OpenConversation | undefined;
  /** Of `#open`. Nothing is drawn until it has come. */
  #view: ConversationView | undefined;
  /** The layer has changed since it was last asked. */
  #stale = true;
  #asking = false;
  /** The layer failed. It is asked again when it changes, or another conversation opens. */
  #layerFailed = false;
  #scheduled = false;
  #pendingNotice: number | undefined;
  #hasGivenNotice = false;

  constructor(page: DesktopWindow, layer: Protection) {
    this.#page = page;
    this.#layer = layer;
    this.#panel = new Panel(layer, () => this.#badge.focus());
  }

  start(): void {
    this.#layer.watch(() => {
      this.#stale = true;
      this.#layerFailed = false;
      this.#schedule();
    });
    watchPage(this.#page, () => this.#schedule());
  }

  // A microtask runs before the page is painted, so no sign is ever seen on the wrong message.
  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      this.#scheduled = false;
      this.#followPage();
      void this.#askLayer();
    });
  }

  #followPage(): void {
    try {
      const open = openConversation(this.#page);
      if (open?.conversation.address !== this.#open?.conversation.address) {
        this.#withdraw();
        this.#layerFailed = false;
      }
      this.#open = open;
      if (!open) {
        this.#cancelNotice();
        return;
      }
      if (this.#view) placeInHeader(open.header, this.#badge.element);
      this.#signs.keepOnly(open.rows);
    } catch (error) {
      this.#open = undefined;
      this.#fail(error);
    }
  }

  /** One question at a time, about all that is missing or may have changed. */
  async #askLayer(): Promise<void> {
    const open = this.#open;
    if (!open || this.#asking || this.#layerFailed) return;
    const known = this.#stale ? undefined : this.#view;
    const rows = known ? this.#signs.keepOnly(open.rows) : open.rows;
    if (known && rows.length === 0) return;
    const { conversation } = open;
    this.#asking = true;
    this.#stale = false;
    try {
      const messages = rows.map(({ message }) => message);
      const [view, signs] = await Promise.all([
        known ?? this.#layer.view(conversation),
        this.#layer.signs(conversation, messages),
      ]);
      if (this.#open?.conversation.address !== conversation.address) return;
      this.#show(this.#open, view);
      for (const [index, row] of rows.entries()) {
        this.#signs.draw(row, signs[index] ?? 'unknown', conversation);
      }
    } catch (error) {
      this.#layerFailed = true;
      this.#fail(error);
    } finally {
      this.#asking = false;
      this.#schedule();
    }
  }

  #show(open: OpenConversation, view: ConversationView): void {
    this.#cancelNotice();
    this.#addStyle();
    this.#view = view;
    document.body.classList.add('pqwrap-signed');
    this.#badge.show(view.state);
    placeInHeader(open.header, this.#badge.element);
    this.#panel.update(open, view);
  }

  #addStyle(): void {
    if (!this.#style.isConnected) document.head.append(this.#style);
  }

  #withdraw(): void {
    if (!this.#view) return;
    this.#view = undefined;
    document.body.classList.remove('pqwrap-signed');
    this.#panel.close();
    this.#badge.withdraw();
    this.#signs.keepOnly([]);
  }

  #fail(cause: unknown): void {
    this.#withdraw();
    if (this.#hasGivenNotice) return;
    this.#pendingNotice ??= this.#page.setTimeout(() => {
      this.#hasGivenNotice = true;
      this.#addStyle();
      showNotice(cause);
    }, PATIENCE_MS);
  }

  #cancelNotice(): void {
    this.#page.clearTimeout(this.#pendingNotice);
    this.#pendingNotice = undefined;
  }

  #remedy(remedy: Remedy, row: Row): void {
    const [open, view] = [this.#open, this.#view];
    if (remedy === 'review') this.#panel.review();
    else if (remedy === 'retry') this.#panel.attempt(row.retry);
    else if (open && view) this.#panel.attempt(() => open.send(view.invitation));
  }
}

/** Puts the badge, the signs and the panel on a page, for as long as that page lives. */
export function overlay(page: DesktopWindow, layer: Protection): void {
  new Overlay(page, layer).start();
}
