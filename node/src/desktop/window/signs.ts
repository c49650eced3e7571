// The sign under each message. It stands outside the bubble, where nothing that a peer writes is
// drawn, and every message has one, so a picture of a sign is always followed by the real one.
import type { Row } from './desktop-page.ts';
import { button, element, type Icon, icon } from './dom.ts';
import type { Conversation, Passage, Refusal, Sign } from './protection.ts';

const PASSAGES: Record<Passage, { icon: Icon; label: string; detail: string }> = {
  inside: {
    icon: 'shield',
    label: 'Kept inside pqwrap',
    detail: 'No ordinary copy was made. Phones got only a notice.',
  },
  unread: {
    icon: 'warning',
    label: 'Kept inside, but could not be read on a device without pqwrap',
    detail: 'That device showed a notice in its place.',
  },
  wrapped: {
    icon: 'copy',
    label: 'Wrapped, phones got a copy',
    detail: 'Devices without pqwrap got an ordinary copy, which only Signal protects.',
  },
  'wrapped-unread': {
    icon: 'warning',
    label: 'Wrapped, but could not be read on a device without pqwrap',
    detail: 'That device showed a notice in its place. Phones got an ordinary copy.',
  },
  unconfirmed: {
    icon: 'warning',
    label: 'Wrapped, sender not confirmed',
    detail: 'It came from a key that is new, or that has not been proved.',
  },
  unprotected: {
    icon: 'off',
    label: 'Not protected by pqwrap',
    detail: 'It had Signal’s own encryption, and no more.',
  },
  invitation: {
    icon: 'letter',
    label: 'Invitation to pqwrap',
    detail: 'It holds a public key, and nothing secret.',
  },
  withheld: {
    icon: 'stop',
    label: 'Only a notice was sent',
    detail: 'It was kept for devices whose pqwrap key the sender uses.',
  },
  unreadable: {
    icon: 'warning',
    label: 'Could not be read here',
    detail: 'It did not open on this computer, or only its notice came. Ask for it again.',
  },
  disputed: {
    icon: 'warning',
    label: 'May not be genuine',
    detail: 'A protected message and an unprotected one both claim this author and time.',
  },
  unknown: {
    icon: 'question',
    label: 'No pqwrap record',
    detail: 'It is older than pqwrap’s records, or has not been sent yet.',
  },
};

/** What the user can do from a refusal's sign. */
export type Remedy = 'invite' | 'review' | 'retry';

const REMEDIES: Record<Remedy, string> = {
  invite: 'Invite',
  review: 'Review the key',
  retry: 'Send again',
};

const REFUSALS: Record<Refusal, { why: string; remedies: Remedy[] }> = {
  'no-reader': {
    why: 'It must stay inside pqwrap, and none of their devices could read it. Invite them, then send it again.',
    remedies: ['invite', 'retry'],
  },
  'key-changed': {
    why: 'A device’s pqwrap key had changed. Review the new key, then send it again.',
    remedies: ['review', 'retry'],
  },
  conflict: {
    why: 'Their devices contradicted each other, so one may be stolen. Call them, verify a device that they still have, then send it again.',
    remedies: ['review', 'retry'],
  },
  'card-expired': {
    why: 'Their pqwrap card had expired. Invite them, and send it again once that is delivered.',
    remedies: ['invite', 'retry'],
  },
  attachment: {
    why: 'Signal reused an upload that may not go both inside and outside pqwrap. Change the file a little, and attach it again.',
    remedies: [],
  },
  'too-large': {
    why: 'Wrapped, it is more than Signal’s server takes. Send it in smaller parts.',
    remedies: [],
  },
  'other-refusal': { why: 'pqwrap refused it.', remedies: ['retry'] },
};

function isRefusal(sign: Sign): sign is Refusal {
  return sign in REFUSALS;
}

function passageSign(passage: Passage): HTMLElement {
  const { icon: shape, label, detail } = PASSAGES[passage];
  return element('span', 'passage', [icon(shape), label], { title: detail });
}

function refusalSign(refusal: Refusal, isGroup: boolean, act: (remedy: Remedy) => void) {
  const { why, remedies } = REFUSALS[refusal];
  const buttons = remedies.map((each) => button('button', each, REMEDIES[each], () => act(each)));
  const words = element('div', 'words', [
    element('strong', '', isGroup ? 'Not sent to everyone' : 'Not sent'),
    element('p', '', why),
    buttons.length > 0 && element('div', 'buttons', buttons),
  ]);
  return element('div', 'refusal', [icon('stop'), words]);
}

interface Drawn {
  /** Which message the sign is for. Desktop keeps a row's element when the message is edited. */
  key: string;
  sign: Sign;
  element: HTMLElement;
}

const keyOf = ({ message }: Row): string => JSON.stringify(message);

/** The signs of the open conversation. */
export class Signs {
  readonly #drawn = new Map<Element, Drawn>();
  readonly #act: (remedy: Remedy, row: Row) => void;

  constructor(act: (remedy: Remedy, row: Row) => void) {
    this.#act = act;
  }

  /** Takes away each sign whose message is not among `rows`, and returns the rows that lack one. */
  keepOnly(rows: Row[]): Row[] {
    const keys = new Map(rows.map((row) => [row.element, keyOf(row)]));
    for (const [row, drawn] of this.#drawn) {
      if (keys.get(row) !== drawn.key) {
        drawn.element.remove();
        this.#drawn.delete(row);
      } else if (row.lastElementChild !== drawn.element) {
        row.append(drawn.element);
      }
    }
    return rows.filter((row) => !this.#drawn.has(row.element));
  }

  draw(row: Row, sign: Sign, { isGroup }: Conversation): void {
    const key = keyOf(row);
    const before = this.#drawn.get(row.element);
    if (before?.key === key && before.sign === sign) return;
    const side = row.message.author === null ? 'ours' : isGroup ? 'member' : 'theirs';
    const body = isRefusal(sign)
      ? refusalSign(sign, isGroup, (remedy) => this.#act(remedy, row))
      : passageSign(sign);
    // A refusal that has just happened interrupts a screen reader. One from the past does not.
    const isNews = isRefusal(sign) && before !== undefined;
    const made = element('div', `root sign ${side}`, body, {
      'data-pqwrap-sign': sign,
      role: isNews ? 'alert' : 'note',
      tabindex: '-1',
    });
    const hadFocus = before?.element.contains(document.activeElement);
    before?.element.remove();
    row.element.append(made);
    this.#drawn.set(row.element, { key, sign, element: made });
    if (hadFocus) made.focus();
    if (isNews) made.scrollIntoView({ block: 'nearest' });
  }
}
