// One Desktop of the demo: a small chat that goes by the same few names as Signal Desktop's page,
// so that the window's own code runs on it unchanged.
import { selectors } from '../../../node/src/desktop/window/desktop-page.ts';
import type {
  DesktopGlobals,
  DesktopState,
  StoredMessage,
} from '../../../node/src/desktop/window/desktop-page.ts';
import { overlay } from '../../../node/src/desktop/window/overlay.ts';
import type { Chat, ChatLine, Topic } from '../api.ts';
import { copyOf, find, followColourScheme, onWrite, remote } from './support.ts';

// Desktop's header is narrow below this width.
const narrowWidth = 500;

const query = new URLSearchParams(location.search);
const desktop = query.get('desktop') ?? '';
const client = remote('chat', desktop);
const tabs = find(document, 'nav', HTMLElement);
const main = find(document, 'main', HTMLElement);

let chats: Chat[] = [];
let selected = '';
let state: DesktopState = {};
const subscribers: (() => void)[] = [];

const idOf = ({ author, timestamp }: ChatLine) => `${timestamp} ${author ?? 'ours'}`;

function stored({ address }: Chat, { author, timestamp, body }: ChatLine): StoredMessage {
  const origin = author ? { type: 'incoming', sourceServiceId: author } : { type: 'outgoing' };
  return { ...origin, conversationId: address, sent_at: timestamp, body };
}

function stateOf(chat: Chat): DesktopState {
  const { address, isGroup, title, lines } = chat;
  return {
    nav: { selectedLocation: { tab: 'Chats', details: { conversationId: address } } },
    conversations: {
      conversationLookup: { [address]: { title, [isGroup ? 'groupId' : 'serviceId']: address } },
      messagesLookup: Object.fromEntries(lines.map((line) => [idOf(line), stored(chat, line)])),
    },
  };
}

function fitHeader(): void {
  const isNarrow = innerWidth < narrowWidth;
  main.querySelector(selectors.header)?.classList.toggle(selectors.narrowHeader.slice(1), isNarrow);
}

function drawLines({ lines, isGroup }: Chat): void {
  const list = find(main, '.lines', HTMLElement);
  const rows = new Map([...list.querySelectorAll('li')].map((row) => [row.dataset.messageId, row]));
  for (const line of lines) {
    const { author, authorName, body, failed } = line;
    let row: HTMLElement | undefined = rows.get(idOf(line));
    if (!row) {
      row = list.appendChild(copyOf('message', { bubble: body, avatar: authorName.charAt(0) }));
      row.dataset.messageId = idOf(line);
      row.className = author === null ? 'ours' : isGroup ? 'member' : '';
    }
    row.classList.toggle('failed', failed);
  }
  if (list.children.length > rows.size) list.scrollTop = list.scrollHeight;
}

function draw(): void {
  const chat = chats.find(({ address }) => address === selected);
  if (!chat) return;
  if (main.dataset.address !== selected) {
    main.dataset.address = selected;
    main.replaceChildren(
      copyOf('conversation', { title: chat.title, avatar: chat.title[0] ?? '' }),
    );
    fitHeader();
  }
  for (const tab of tabs.querySelectorAll('button')) tab.ariaCurrent = `${tab.value === selected}`;
  drawLines(chat);
  state = stateOf(chat);
  for (const subscriber of subscribers) subscriber();
}

function addTab({ address, title }: Chat): void {
  const tab = Object.assign(document.createElement('button'), { value: address, innerText: title });
  tabs.appendChild(tab).addEventListener('click', () => {
    selected = address;
    draw();
  });
}

async function refresh(): Promise<void> {
  chats = await client.chats();
  chats.slice(tabs.children.length).forEach(addTab);
  selected ||= chats[0]?.address ?? '';
  draw();
}

function onChange(topic: Topic, listener: () => void): void {
  addEventListener('message', ({ data, origin }) => {
    if (origin === location.origin && data === topic) listener();
  });
}

Object.assign(window, {
  reduxStore: { getState: () => state, subscribe: (listener) => subscribers.push(listener) },
  reduxActions: { conversations: { retryMessageSend: (id) => client.retry(parseInt(id)) } },
  ConversationController: {
    get: (address) => ({ enqueueMessageForSend: ({ body }) => client.send(address, body) }),
  },
} satisfies DesktopGlobals);

followColourScheme();
addEventListener('resize', fitHeader);
onWrite(find(document, 'form', HTMLFormElement), (body) => void client.send(selected, body));
onChange('chats', () => void refresh());
if (query.has('layer')) {
  const layer = remote('layer', desktop);
  overlay(window, {
    view: (conversation) => layer.view(conversation),
    signs: (conversation, messages) => layer.signs(conversation, messages),
    safetyNumber: (device) => layer.safetyNumber(device),
    exportContacts: (fingerprint) => layer.exportContacts(fingerprint),
    previewContacts: (fingerprint, file) => layer.previewContacts(fingerprint, file),
    change: (change) => layer.change(change),
    watch: (listener) => onChange(`layer ${desktop}`, listener),
  });
}
await refresh();
