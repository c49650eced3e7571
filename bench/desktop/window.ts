// The parts of the benchmark that run in Desktop's window, so that no time of the driver's is
// counted. Only a function's source goes there. Times are milliseconds on the system's monotonic
// clock, which all processes share.
import type { DesktopWindow, Message } from '../../testbed/signal-desktop/driver/internals.ts';

export interface Arrival {
  at: number;
  /** The SHA-256 of its attachment, in hex, as Desktop checked it. */
  digest: string | undefined;
}

type Watched = DesktopWindow & { arrivalOf?: (body: string) => PromiseWithResolvers<Arrival> };

/** Notes when Desktop hands a received message to its page, with any attachment on disk. */
export function watchArrivals(window: Watched): void {
  const arrivals = new Map<string, PromiseWithResolvers<Arrival>>();
  const arrivalOf = (window.arrivalOf = (body) => {
    const arrival = arrivals.get(body) ?? Promise.withResolvers();
    arrivals.set(body, arrival);
    return arrival;
  });
  const note = ({ type, body = '', attachments: [file] = [] }: Message) => {
    if (type !== 'incoming' || (file && file.path === undefined)) return;
    const at = Number(process.hrtime.bigint()) / 1e6;
    arrivalOf(body).resolve({ at, digest: file?.plaintextHash });
  };
  const actions = window.reduxActions.conversations;
  const { messagesAdded, messageChanged } = actions;
  actions.messagesAdded = (added) => {
    (added as { messages: Message[] }).messages.forEach(note);
    return messagesAdded(added);
  };
  actions.messageChanged = (id, conversationId, message) => {
    note(message as Message);
    return messageChanged(id, conversationId, message);
  };
}

/** Waits until exactly these texts have arrived. */
export function awaitArrivals({ arrivalOf }: Watched, bodies: string[]): Promise<Arrival[]> {
  if (!arrivalOf) throw new Error('arrivals are not watched');
  return Promise.all(bodies.map((body) => arrivalOf(body).promise));
}

export interface Batch {
  conversationId: string;
  bodies: string[];
  attachments: { fileName: string; contentType: string; data: Uint8Array; size: number }[];
  /** Messages a second. */
  rate: number;
  /** The first message's. Each later one takes the next. */
  timestamp: number;
}

/** Sends on schedule, whether or not earlier texts have left. Gives when each was due. */
export async function sendBatch(window: DesktopWindow, batch: Batch): Promise<number[]> {
  const { conversationId, bodies, attachments, rate, timestamp } = batch;
  const conversation = window.ConversationController.get(conversationId);
  if (!conversation) throw new Error('Desktop has no such conversation');
  const now = () => Number(process.hrtime.bigint()) / 1e6;
  const start = now();
  const dueTimes: Promise<number>[] = [];
  for (const [index, body] of bodies.entries()) {
    const due = start + (1000 * index) / rate;
    while (now() < due) await new Promise((resolve) => setTimeout(resolve, due - now()));
    const options = { timestamp: timestamp + index };
    const queued = conversation.enqueueMessageForSend({ body, attachments }, options);
    dueTimes.push(queued.then(() => due));
  }
  return Promise.all(dueTimes);
}
