import type { AuthMessagesService } from '@signalapp/libsignal-client/dist/net/chat/AuthMessagesService.js';
import type { UnauthMessagesService } from '@signalapp/libsignal-client/dist/net/chat/UnauthMessagesService.js';
import type { Libsignal, Signal, ZkGroup } from '../libsignal.ts';
import type { Chats } from './chats.ts';
import type { Endpoint } from './connection.ts';
import type { Database } from './database.ts';
import type { Directory } from './directory.ts';
import type { Stores } from './store.ts';

// libsignal adds these services to its connections by a path that TypeScript cannot resolve here.
export type Chat = Signal.Net.AuthenticatedChatConnection & AuthMessagesService;
export type AnonymousChat = Signal.Net.UnauthenticatedChatConnection & UnauthMessagesService;

/** This device at one of its two addresses. Each has its own keys and sessions. */
export interface Identity {
  self: Signal.ProtocolAddress;
  store: Stores;
}

/** What the parts of a connected client share. It sends as its account alone. */
export interface Context extends Identity {
  /** libsignal as the client sees it: through the layer, if there is one. */
  signal: Libsignal;
  zkGroup: ZkGroup;
  /** Receives what is sent to our phone-number identity. */
  byNumber: Identity;
  database: Database;
  directory: Directory;
  chats: Chats;
  endpoint: Endpoint;
  chat: Chat;
  anonymousChat: AnonymousChat;
  certificate: Signal.SenderCertificate;
}
