// Every name of Signal Desktop's that the window depends on. None of them is a public interface,
// so each is checked as it is used, and a page that differs makes these functions throw.
//
// They have run in 7.83. They were checked against 8.x only by reading its source, and a comment
// says where the two differ.
import type { Conversation, MessageId } from './protection.ts';

export const selectors = {
  header: '.module-ConversationHeader',
  /** Only 7.83 has this class. For 8.x, see `NARROW_CONTAINER`. */
  narrowHeader: '.module-ConversationHeader--narrow',
  /** One row of the timeline: a message, or a line of Desktop's own. */
  row: '[data-message-id]',
  /** Within a row, what only a message has. The bubble that shows typing is in no row. */
  message: '.module-message:not(.module-message--typing-bubble)',
  darkPage: 'body.dark-theme',
} as const;

/** In 8.x the header is a CSS container, and is narrow when this holds. */
export const NARROW_CONTAINER = '@container (max-width: 500px)';

/** A conversation in Desktop's store. */
export interface StoredConversation {
  serviceId?: string;
  groupId?: string;
  title?: string;
  /** It is true for an empty conversation that the user has just begun. */
  acceptedMessageRequest?: boolean;
  isBlocked?: boolean;
}

/** A message in Desktop's store. */
export interface StoredMessage {
  conversationId?: string;
  type?: string;
  sourceServiceId?: string;
  sent_at?: number;
  editMessageTimestamp?: number;
  body?: string;
}

/** Desktop's own panels, such as a chat's settings, which cover the conversation. */
interface Panels {
  /** How many are open. */
  watermark?: number;
}

export interface DesktopState {
  nav?: {
    selectedLocation?: { tab?: string; details?: { conversationId?: string; panels?: Panels } };
  };
  conversations?: {
    /** 7.83 has the open conversation and its panels here, and 8.x has them under `nav`. */
    selectedConversationId?: string;
    targetedConversationPanels?: Panels;
    conversationLookup?: Partial<Record<string, StoredConversation>>;
    messagesLookup?: Partial<Record<string, StoredMessage>>;
  };
}

/** Desktop sets these on its window some time after the layer has started. */
export interface DesktopGlobals {
  reduxStore?: { getState(): DesktopState; subscribe(listener: () => void): unknown };
  reduxActions?: { conversations?: { retryMessageSend?(messageId: string): unknown } };
  ConversationController?: {
    get(id: string): { enqueueMessageForSend?(message: Draft, how: object): unknown } | undefined;
  };
}

interface Draft {
  body: string;
  attachments: never[];
}

/** Desktop's page is not as this file expects. */
export class UnexpectedPage extends Error {}

/** A message that the page shows. */
export interface Row {
  element: Element;
  message: MessageId;
  /** Has Desktop send it again. */
  retry: () => unknown;
}

/** The conversation that the page shows. */
export interface OpenConversation {
  conversation: Conversation;
  title: string;
  header: Element;
  rows: Row[];
  /** Sends a text there, and leaves the user's draft alone. Throws unless it is accepted. */
  send: (text: string) => unknown;
}

export type DesktopWindow = Window & typeof globalThis & DesktopGlobals;

function missing(what: string): never {
  throw new UnexpectedPage(`Signal's window has no ${what}`);
}

function idOf(stored: StoredMessage): MessageId {
  const { type, sourceServiceId, sent_at: sent, editMessageTimestamp: edited } = stored;
  if (typeof sent !== 'number') missing('timestamp for a message');
  const timestamps = edited ? [sent, edited] : [sent];
  if (type === 'outgoing') return { author: null, timestamps };
  if (type !== 'incoming') missing('direction for a message');
  // Messages from before service ids have none, and no record either.
  return { author: sourceServiceId ?? '', timestamps };
}

function rowsOf(page: DesktopWindow, state: DesktopState, conversationId: string): Row[] {
  const messages = state.conversations?.messagesLookup ?? missing('store of messages');
  const elements = [...page.document.querySelectorAll<HTMLElement>(selectors.row)];
  if (elements.length === 0 && page.document.querySelector(selectors.message)) missing('rows');
  const rows: Row[] = [];
  let unrecognised = false;
  for (const element of elements) {
    const id = element.dataset.messageId ?? '';
    const stored = messages[id];
    // The page follows the store a moment later, so a row may be on its way out.
    if (stored?.conversationId !== conversationId) unrecognised = true;
    else if (!element.querySelector(selectors.message)) unrecognised ||= Boolean(stored.body);
    else rows.push({ element, message: idOf(stored), retry: () => retry(page, id) });
  }
  if (rows.length === 0 && unrecognised) missing('message that pqwrap recognises');
  return rows;
}

function retry(page: DesktopWindow, messageId: string): unknown {
  const actions = page.reduxActions?.conversations;
  if (!actions?.retryMessageSend) missing('way to send a message again');
  return actions.retryMessageSend(messageId);
}

/** Desktop takes any message for consent: it accepts the request, and shares the user's profile. */
function checkAccepted(page: DesktopWindow, conversationId: string): void {
  const conversations = page.reduxStore?.getState().conversations?.conversationLookup;
  const stored = conversations?.[conversationId] ?? missing('store of conversations');
  if (stored.isBlocked) throw new Error('this conversation is blocked; unblock it first');
  if (stored.acceptedMessageRequest === false) {
    // A contact that the user has removed is not accepted either, and has no request to accept.
    throw new Error(
      'sending would share your profile; accept the message request first, or write to them if there is none',
    );
  }
}

function send(page: DesktopWindow, conversationId: string, body: string): unknown {
  checkAccepted(page, conversationId);
  const model = page.ConversationController?.get(conversationId);
  if (!model?.enqueueMessageForSend) missing('way to send a message');
  return model.enqueueMessageForSend({ body, attachments: [] }, { dontClearDraft: true });
}

/** Desktop draws no header while one of its panels is open. */
function isCoveredByPanel({ conversations, nav }: DesktopState): boolean {
  const places = [
    conversations?.targetedConversationPanels,
    nav?.selectedLocation?.details?.panels,
  ];
  return places.some((panels) => (panels?.watermark ?? 0) > 0);
}

/** Undefined if the page shows none, or one that has no address and so cannot be written to. */
export function openConversation(page: DesktopWindow): OpenConversation | undefined {
  const header = page.document.querySelector(selectors.header);
  const state = page.reduxStore?.getState() ?? {};
  const location = state.nav?.selectedLocation;
  const id = state.conversations?.selectedConversationId ?? location?.details?.conversationId;
  if (!header) {
    if (id !== undefined && location?.tab === 'Chats' && !isCoveredByPanel(state))
      missing('header');
    return undefined;
  }
  if (id === undefined) missing('open conversation');
  const stored = state.conversations?.conversationLookup?.[id] ?? missing('store of conversations');
  const address = stored.groupId ?? stored.serviceId;
  if (address === undefined) return undefined;
  return {
    conversation: { address, isGroup: stored.groupId !== undefined },
    title: stored.title ?? '',
    header,
    rows: rowsOf(page, state, id),
    send: (text) => send(page, id, text),
  };
}

/** Puts the badge after the conversation's name, and before the buttons. */
export function placeInHeader(header: Element, badge: Element): void {
  if (badge.parentElement !== header) header.insertBefore(badge, header.children[1] ?? null);
}

/** Calls `listener` whenever `openConversation` may answer differently. */
export function watchPage(page: DesktopWindow, listener: () => void): void {
  let subscribed = false;
  const changed = () => {
    if (!subscribed && page.reduxStore?.subscribe) {
      page.reduxStore.subscribe(listener);
      subscribed = true;
    }
    listener();
  };
  new page.MutationObserver(changed).observe(page.document, { childList: true, subtree: true });
  changed();
}
