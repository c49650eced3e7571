// As much of Desktop 7.83's window as the driver uses.

export interface Attachment {
  contentType: string;
  /** Set once it is on disk. */
  path?: string;
  /** In base64. Set once it is uploaded. */
  key?: string;
  /** The SHA-256 of its bytes, in hex. */
  plaintextHash?: string;
}

/** A row of a conversation, as Desktop stores it. */
export interface Message {
  id: string;
  type: string;
  conversationId: string;
  sent_at: number;
  body?: string;
  attachments?: Attachment[];
  bodyAttachment?: Attachment;
  deletedForEveryone?: boolean;
  reactions?: { emoji?: string; isSentByConversationId?: Record<string, boolean> }[];
  errors?: { message: string }[];
  sendStateByConversationId?: Record<string, { status: string }>;
}

export interface Conversation {
  id: string;
  attributes: {
    serviceId?: string;
    profileKey?: string;
    revision?: number;
    expireTimer?: number;
    membersV2?: { aci: string }[];
    draftAttachments?: { pending?: boolean }[];
  };
  set(attributes: object): void;
  /** What Send does once the composer has checked the draft. */
  enqueueMessageForSend(draft: object, options: { timestamp: number }): Promise<unknown>;
}

type Action = (...args: unknown[]) => unknown;

export interface DesktopWindow {
  ConversationController: {
    get(address: string): Conversation | undefined;
    getOrCreateAndWait(address: string, type: 'private'): Promise<Conversation>;
  };
  SignalCI: {
    waitForEvent(name: string, options: { timeout: number }): unknown;
    getMessagesBySentAt(timestamp: number): Promise<Message[]>;
  };
  reduxActions: {
    composer: Record<
      'processAttachments' | 'reactToMessage' | 'sendEditedMessage' | 'sendMultiMediaMessage',
      Action
    >;
    conversations: Record<
      | 'acceptConversation'
      | 'blockConversation'
      | 'deleteMessagesForEveryone'
      | 'messageChanged'
      | 'messagesAdded'
      | 'retryMessageSend'
      | 'showConversation',
      Action
    >;
    stories: Record<'sendStoryMessage' | 'sendStoryModalOpenStateChanged', Action>;
  };
  waitForEmptyEventQueue(): Promise<void>;
  /** The stand-in for Electron's, through which the window reaches Desktop's database. */
  ipcRenderer: { invoke: (channel: string, ...args: unknown[]) => Promise<{ value: unknown }> };
}
