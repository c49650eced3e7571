// What the demo's page and its server say to each other.
import type { Conversation, Protection } from '../../node/src/desktop/window/protection.ts';

export type UserName = 'Alice' | 'Bob';

/** One message, as a Desktop shows it. */
export interface ChatLine {
  /** A service id, or null if the Desktop's own user wrote it. */
  author: string | null;
  authorName: string;
  timestamp: number;
  body: string;
  failed: boolean;
}

export interface Chat extends Conversation {
  title: string;
  lines: ChatLine[];
}

/** One message, as a phone shows it. */
export interface PhoneLine {
  ours: boolean;
  caption: string;
  body: string;
}

export interface DesktopSummary {
  id: string;
  /** It rises whenever the Desktop restarts, and its page is then loaded anew. */
  run: number;
  hasLayer: boolean;
}

export interface UserSummary {
  name: UserName;
  desktops: DesktopSummary[];
  phone: PhoneLine[];
}

/** Calls from the outer page. */
export interface StageCalls {
  users(): Promise<UserSummary[]>;
  writeFromPhone(user: UserName, body: string): Promise<void>;
  /** As after losing the home: the first Desktop starts again with a new pqwrap key. */
  replaceKey(user: UserName): Promise<void>;
  /** Takes the layer out of the first Desktop, or puts it back with the keys that it had. */
  setLayer(user: UserName, installed: boolean): Promise<void>;
  linkDesktop(user: UserName): Promise<void>;
}

/** Calls from one Desktop's page. */
export interface ChatCalls {
  chats(): Promise<Chat[]>;
  send(address: string, body: string): Promise<void>;
  retry(timestamp: number): Promise<void>;
}

export type LayerCalls = Omit<Protection, 'watch'>;

/** The server's stream of events says which of these has changed: the chats, or a Desktop's layer. */
export type Topic = 'chats' | `layer ${string}`;
