// Conversations between two sides that hold each other's cards. They run between the reference and
// the C++, and between two references to make the transcripts.
import assert from 'node:assert/strict';

import { parseMessage } from './message.ts';
import type { Bytes } from './notation.ts';

export type Outcome = { text: string; confirmed: boolean } | { error: string };

export interface Side {
  /** Throws an error with a `code` if it cannot. */
  send(text: string, context?: string): Bytes;
  /** `flip` is the offset of a byte whose lowest bit changes on the way. */
  receive(message: Bytes, options?: { context?: string; flip?: number }): Outcome;
  save(): void;
  /** Rolls back to the last `save`. */
  restore(): void;
  setRekeyInterval(frames: number): void;
}

export type Scenario = (a: Side, b: Side) => void;

export const flipped = (message: Bytes, flip?: number): Bytes =>
  message.map((byte, offset) => (offset === flip ? byte ^ 1 : byte));

export function opens(side: Side, message: Bytes, text: string, confirmed = true): void {
  assert.deepEqual(side.receive(message), { text, confirmed });
}

export function fails(side: Side, message: Bytes, error: string): void {
  assert.deepEqual(side.receive(message), { error });
}

/** One message that must open. */
export function say(from: Side, to: Side, text: string, confirmed = true): Bytes {
  const message = from.send(text);
  opens(to, message, text, confirmed);
  return message;
}

/** Returns the last message. */
export function alternate(first: Side, second: Side, count: number): Bytes {
  const message = say(first, second, `${count} to go`);
  return count > 1 ? alternate(second, first, count - 1) : message;
}

export function connect(a: Side, b: Side): void {
  say(a, b, 'hello', false);
  alternate(b, a, 2);
}

/** After some round trips, whatever becomes of them, both sides must be in one session. */
export function recover(a: Side, b: Side, trips = 3): void {
  for (let trip = 0; trip < trips; trip++) {
    b.receive(a.send('are you there?'));
    a.receive(b.send('are you?'));
  }
  const [there, back] = [say(a, b, 'back again'), say(b, a, 'so am I')];
  assert.equal(parseMessage(there).session, parseMessage(back).session);
}

/** Spoils the check of a frame, so that the receiver asks for a new handshake. */
export function provokeRepair(side: Side, peer: Side, message = peer.send('damaged')): void {
  assert.deepEqual(side.receive(message, { flip: 11 }), { error: 'out_of_step' });
}

const epochOf = (message: Bytes): number => parseMessage(message).epoch;

/** Up to the first frame of epoch 3, so that each side has offered and answered. */
export const conversation: Scenario = (a, b) => {
  say(a, b, 'hello', false);
  assert.equal(epochOf(alternate(b, a, 7)), 3);
};

const lossAndReordering: Scenario = (a, b) => {
  const [early, first] = [a.send('early'), a.send('first')];
  opens(b, first, 'first', false);
  b.send('a lost reply');
  say(b, a, 'a second reply');
  const offers = ['1', '2', '3', '4'].map((text) => ({ text, message: a.send(text) }));
  for (const { text, message } of offers.slice(2)) opens(b, message, text);
  const lateAnswer = b.send('a late answer');
  assert.equal(epochOf(alternate(b, a, 5)), 3);

  for (const { text, message } of offers.slice(0, 2).reverse()) opens(b, message, text);
  opens(a, lateAnswer, 'a late answer');
  opens(b, early, 'early', false);
  fails(b, early, 'already_opened');
  alternate(a, b, 2);
};

const badInput: Scenario = (a, b) => {
  const refuses = (side: Side, message: Bytes, options: { context?: string; flip?: number }) => {
    assert.deepEqual(side.receive(message, options), { error: 'authentication_failed' });
  };
  const opening = a.send('hello');
  refuses(b, opening, { flip: 100 });
  refuses(b, opening, { flip: opening.length - 1 });
  fails(a, opening, 'own_message');
  opens(b, opening, 'hello', false);
  fails(b, opening, 'already_opened');

  const reply = b.send('bound', 'a context');
  refuses(a, reply, { context: 'a context', flip: 100 });
  refuses(a, reply, { context: 'another' });
  assert.deepEqual(a.receive(reply, { context: 'a context' }), { text: 'bound', confirmed: true });
  alternate(a, b, 2);
};

const rekeyInterval: Scenario = (a, b) => {
  a.setRekeyInterval(4);
  b.setRekeyInterval(3);
  say(a, b, 'hello', false);
  assert.equal(epochOf(alternate(b, a, 6)), 1);
  assert.equal(epochOf(alternate(b, a, 9)), 3);
};

const bothStart: Scenario = (a, b) => {
  const [fromA, fromB] = [a.send('from a'), b.send('from b')];
  opens(b, fromA, 'from a', false);
  opens(a, fromB, 'from b', false);
  const [againA, againB] = [a.send('again from a'), b.send('again from b')];
  opens(b, againA, 'again from a', false);
  opens(a, againB, 'again from b', false);
  const [lastA, lastB] = [a.send('last from a'), b.send('last from b')];
  opens(b, lastA, 'last from a');
  opens(a, lastB, 'last from b');
  const [there, back] = [say(a, b, 'settled'), say(b, a, 'settled')];
  assert.equal(parseMessage(there).session, parseMessage(back).session);
};

const lostState: Scenario = (a, b) => {
  b.save();
  connect(a, b);
  b.restore();
  fails(b, a.send('lost'), 'unknown_session');
  recover(b, a);
};

const rollback: Scenario = (a, b) => {
  connect(a, b);
  a.save();
  alternate(a, b, 4);
  a.restore();
  fails(b, a.send('on a spent key'), 'out_of_step');
  recover(b, a);
};

/** The responder's stale session has the id of one of the initiator's, but other keys. */
const twoReplies: Scenario = (a, b) => {
  b.save();
  const opening = say(a, b, 'hello', false);
  say(b, a, 'the first reply');
  b.restore();
  opens(b, opening, 'hello', false);
  fails(a, b.send('the second reply'), 'out_of_step');
  recover(a, b);
  alternate(a, b, 10);
};

const rollbackIntoHandshake: Scenario = (a, b) => {
  a.send('lost');
  a.save();
  connect(a, b);
  a.restore();
  fails(a, b.send('too far on'), 'out_of_step');
  recover(a, b);
};

/** The rolled-back side is initiating a session that the other has since left for a newer one. */
const rollbackPastRepair: Scenario = (a, b) => {
  a.send('lost');
  a.save();
  connect(a, b);
  provokeRepair(b, a);
  recover(b, a);
  a.restore();
  recover(a, b);
};

/** The rolled-back side's live session, beside its current one, is long confirmed at the other. */
const rollbackIntoRepair: Scenario = (a, b) => {
  connect(a, b);
  provokeRepair(a, b);
  a.send('lost');
  a.save();
  recover(a, b);
  provokeRepair(a, b);
  recover(a, b);
  a.restore();
  recover(a, b);
};

/** A session that was no longer live in the snapshot has since become the current one. */
const rollbackBeforeLateReply: Scenario = (a, b) => {
  connect(a, b);
  const withoutRiders = a.send('damaged');
  provokeRepair(a, b);
  provokeRepair(b, a, withoutRiders);
  const late = a.send('late');
  a.send('lost');
  alternate(b, a, 3);
  a.save();
  opens(b, late, 'late');
  recover(b, a);
  a.restore();
  recover(b, a);
};

/** As in twoReplies, but the initiator has left that session, so that only its ping is seen. */
const twoRepliesPastRepair: Scenario = (a, b) => {
  b.save();
  const opening = say(a, b, 'hello', false);
  alternate(b, a, 2);
  provokeRepair(a, b);
  recover(a, b);
  b.restore();
  opens(b, opening, 'hello', false);
  recover(b, a);
};

/** The other side has ended the session that the rolled-back side is initiating. */
const rollbackIntoEnded: Scenario = (a, b) => {
  a.send('lost');
  a.save();
  connect(a, b);
  for (let session = 2; session <= 5; session++) {
    provokeRepair(a, b);
    alternate(a, b, 3);
  }
  a.restore();
  fails(b, a.send('in an ended session'), 'unknown_session');
  recover(b, a);
};

/** Five handshakes from one snapshot: more than a responder keeps. */
const manyOpenings: Scenario = (a, b) => {
  a.save();
  const oldest = say(a, b, 'first', false);
  for (const text of ['second', 'third', 'fourth', 'fifth']) {
    a.restore();
    say(a, b, text, false);
  }
  fails(b, oldest, 'already_opened');
  recover(b, a);
};

export const SCENARIOS: Record<string, Scenario> = {
  'loss-and-reordering': lossAndReordering,
  'bad-input': badInput,
  'rekey-interval': rekeyInterval,
  'both-start': bothStart,
  'lost-state': lostState,
  rollback,
  'two-replies': twoReplies,
  'rollback-into-handshake': rollbackIntoHandshake,
  'rollback-past-repair': rollbackPastRepair,
  'rollback-into-repair': rollbackIntoRepair,
  'rollback-before-late-reply': rollbackBeforeLateReply,
  'rollback-into-ended': rollbackIntoEnded,
  'two-replies-past-repair': twoRepliesPastRepair,
  'many-openings': manyOpenings,
};

/** The prekey on b's card has expired. */
export const expiredCard: Scenario = (a, b) => {
  assert.throws(() => a.send('too late'), { code: 'card_expired' });
  say(a, b, '', false);
  alternate(b, a, 4);
};

/** The prekey on b's card is usable, but b no longer has it. */
export const lostPrekey: Scenario = (a, b) => {
  fails(b, a.send('lost'), 'unknown_prekey');
  alternate(b, a, 4);
};
