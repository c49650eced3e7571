// What a user sees in the window, as opposed to all that the client has decrypted.
import { dataMessageOf } from '../content.ts';
import type { Content, DataMessage, Pointer } from '../content.ts';
import type { Database, Table } from './database.ts';

/** Signal names a message by its author and time, whichever conversation it is in. */
export interface Origin {
  author: string;
  timestamp: number;
}

/** One message in a conversation, after any edits and deletions. */
export interface Line extends Origin {
  /** A service id, or a group's id in base64. */
  conversation: string;
  body: string;
  attachments: Pointer[];
  edited: boolean;
  deleted: boolean;
}

/** An edit has the new text, and a deletion has none. */
interface Change extends Origin {
  target: number;
  body?: string;
}

function keyOf({ author, timestamp }: Origin): string {
  return `${author} ${timestamp}`;
}

function changeIn(content: Content, message: DataMessage, origin: Origin): Change | undefined {
  const { editMessage, syncMessage } = content.content ?? {};
  const edit = editMessage ?? syncMessage?.content?.sent?.editMessage;
  const target = Number((edit ?? message.delete)?.targetSentTimestamp);
  if (edit) return { ...origin, target, body: message.body ?? '' };
  return message.delete ? { ...origin, target } : undefined;
}

/** The messages of every conversation. Change them in a transaction. */
export class Chats {
  readonly #lines: Table<Line>;
  /** The message that each edit belongs to, since a later change may name the edit. */
  readonly #revisions: Table<string>;
  /** Changes that came before their target, by that target. */
  readonly #early: Table<Change[]>;

  constructor(database: Database) {
    this.#lines = database.table('line');
    this.#revisions = database.table('revision');
    this.#early = database.table('early change');
  }

  /** The oldest first. */
  lines(): Line[] {
    const lines = this.#lines.entries().map(([, line]) => line);
    return lines.sort((a, b) => a.timestamp - b.timestamp);
  }

  /**
   * Takes in Content that was sent or received. `conversation` is undefined where its author has no
   * place: new text is then dropped, but an edit or a deletion still finds its target.
   */
  take(content: Content, origin: Origin, conversation: string | undefined): void {
    const message = dataMessageOf(content);
    if (!message) return;
    const change = changeIn(content, message, origin);
    if (change) this.#apply(change);
    else if (conversation) this.#add(message, origin, conversation);
  }

  #add(message: DataMessage, origin: Origin, conversation: string): void {
    const [body, attachments] = [message.body ?? '', message.attachments ?? []];
    const key = keyOf(origin);
    if ((!body && attachments.length === 0) || this.#lines.get(key)) return;
    const line = { ...origin, conversation, body, attachments, edited: false, deleted: false };
    this.#lines.put(key, line);
    this.#applyEarly(key);
  }

  #apply(change: Change): void {
    const target = keyOf({ author: change.author, timestamp: change.target });
    const key = this.#revisions.get(target) ?? target;
    const line = this.#lines.get(key);
    if (!line) {
      this.#early.put(target, [...(this.#early.get(target) ?? []), change]);
    } else if (change.body === undefined) {
      this.#lines.put(key, { ...line, body: '', attachments: [], deleted: true });
    } else if (!line.deleted) {
      this.#lines.put(key, { ...line, body: change.body, edited: true });
      this.#revisions.put(keyOf(change), key);
      this.#applyEarly(keyOf(change));
    }
  }

  #applyEarly(target: string): void {
    const changes = this.#early.get(target);
    if (!changes) return;
    this.#early.delete(target);
    for (const change of changes) this.#apply(change);
  }
}
