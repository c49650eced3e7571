import type { AuthMessagesService } from '@signalapp/libsignal-client/dist/net/chat/AuthMessagesService.js';
import type { UnauthMessagesService } from '@signalapp/libsignal-client/dist/net/chat/UnauthMessagesService.js';
import type { Libsignal, Signal } from '../libsignal.ts';
import type { Endpoint } from './connection.ts';
import type { Database } from './database.ts';
import type { Stores } from './store.ts';

// libsignal adds these services to its connections by a path that TypeScript cannot resolve here.
export type Chat = Signal.Net.AuthenticatedChatConnection & AuthMessagesService;
export type AnonymousChat = Signal.Net.UnauthenticatedChatConnection & UnauthMessagesService;

/** What the parts of a connected client share. */
export interface Context {
  /** libsignal as the client sees it: through the layer, if there is one. */
  signal: Libsignal;
  self: Signal.ProtocolAddress;
  database: Database;
  store: Stores;
  endpoint: Endpoint;
  chat: Chat;
  anonymousChat: AnonymousChat;
  certificate: Signal.SenderCertificate;
}
