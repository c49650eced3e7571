// Two people go from strangers to verified under `require`, meet two refusals and their remedies,
// and deal with a changed key, using nothing but the window. The browser tests walk this by mouse
// and by keyboard, and `./run desktop` walks it in Signal Desktop's own page.
import assert from 'node:assert/strict';
import type { Sign, State } from '../../node/src/desktop/window/protection.ts';

/** The last element that matches `css`, and lies in the row of a message with that text if given. */
export interface Target {
  css: string;
  message?: string | undefined;
}

/** Someone at a window, with the conversation open. Each call waits until its target is there. */
export interface WindowUser {
  write(text: string): Promise<void>;
  press(target: Target): Promise<void>;
  /** Resolves to its text. */
  read(target: Target): Promise<string>;
}

export interface Journey {
  alice: WindowUser;
  bob: WindowUser;
  /** Starts Bob's Desktop again with a new pqwrap key, and opens the conversation. */
  replaceBobsKey(): Promise<void>;
  /** Resolves once all that has been sent has arrived, receipts too. */
  settle(): Promise<void>;
  /** The text of every message that either phone has had. */
  onPhones(): Promise<string[]>;
}

export const badge = (state: State): Target => ({ css: `[data-pqwrap-state="${state}"]` });
export const sign = (which: Sign, message: string): Target => ({
  css: `[data-pqwrap-sign="${which}"]`,
  message,
});
export const inPanel = (css: string): Target => ({ css: `dialog[open] ${css}` });
export const panelButton = (action: string) => inPanel(`[data-pqwrap-action^="${action}"]`);
export const remedy = (action: string, message: string): Target => ({
  css: `[data-pqwrap-action="${action}"]`,
  message,
});

export async function openPanel(user: WindowUser): Promise<void> {
  await user.press({ css: '[data-pqwrap-state]' });
}

/** Answers yes to the panel's question, and closes it. */
export async function confirmAndClose(user: WindowUser): Promise<void> {
  await user.press(panelButton('confirm'));
  await user.read(panelButton('require'));
  await user.press(panelButton('close'));
}

async function safetyNumber(user: WindowUser): Promise<string> {
  const digits = (await user.read(inPanel('.pqwrap-number'))).match(/\d{5}/g) ?? [];
  assert.equal(digits.length, 24);
  return digits.join(' ');
}

async function showSafetyNumber(user: WindowUser): Promise<string> {
  await openPanel(user);
  await user.press(panelButton('compare'));
  return safetyNumber(user);
}

async function bothSee({ alice, bob }: Journey, target: Target): Promise<void> {
  await alice.read(target);
  await bob.read(target);
}

async function requireAndInvite(journey: Journey): Promise<void> {
  const { alice, bob } = journey;
  await bothSee(journey, badge('none'));
  await openPanel(alice);
  await alice.press(panelButton('require'));
  assert.match(await alice.read(inPanel('.pqwrap-phone')), /Sent only to devices with pqwrap/);
  await confirmAndClose(alice);
  await alice.read(badge('attention'));

  await alice.write('first secret');
  assert.match(await alice.read(sign('no-reader', 'first secret')), /Not sent.*Invite them/);
  await alice.press(remedy('invite', 'first secret'));
  await bob.read(sign('invitation', 'talk through pqwrap'));
  await alice.read(badge('inside'));
  await journey.settle();

  await alice.press(remedy('retry', 'first secret'));
  await bothSee(journey, sign('inside', 'first secret'));
  await bob.read(badge('inside'));
  await bob.write('second secret');
  await bothSee(journey, sign('inside', 'second secret'));
}

async function verify(journey: Journey): Promise<string> {
  const { alice, bob } = journey;
  const number = await showSafetyNumber(alice);
  assert.equal(await showSafetyNumber(bob), number);
  await confirmAndClose(alice);
  await confirmAndClose(bob);
  await bothSee(journey, badge('verified'));
  return number;
}

async function meetChangedKey(journey: Journey, oldNumber: string): Promise<void> {
  const { alice, bob } = journey;
  await journey.replaceBobsKey();
  await bob.read(badge('none'));
  await bob.write('I had to reinstall');
  await alice.read(sign('unprotected', 'I had to reinstall'));
  await alice.read(badge('attention'));
  await journey.settle();

  await alice.write('third secret');
  assert.match(await alice.read(sign('key-changed', 'third secret')), /Not sent.*Review/);
  await alice.press(remedy('review', 'third secret'));
  const number = await safetyNumber(alice);
  assert.notEqual(number, oldNumber);
  assert.equal(await showSafetyNumber(bob), number);
  await confirmAndClose(alice);
  await confirmAndClose(bob);
  await alice.read(badge('verified'));

  await alice.press(remedy('retry', 'third secret'));
  await alice.read(sign('inside', 'third secret'));
  await bob.read({ css: '[data-pqwrap-sign]', message: 'third secret' });
  await journey.settle();
  await bob.write('fourth secret');
  await bothSee(journey, sign('inside', 'fourth secret'));
  await bothSee(journey, badge('verified'));
}

export async function walk(journey: Journey): Promise<void> {
  await requireAndInvite(journey);
  await meetChangedKey(journey, await verify(journey));
  await journey.settle();
  const seen = await journey.onPhones();
  assert.ok(seen.some((text) => text.includes('Sent only to devices with pqwrap')));
  assert.deepEqual(
    seen.filter((text) => text.includes('secret')),
    [],
  );
}
