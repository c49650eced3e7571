// The ways into each dangerous state, and the checks that it is harmless. The promises' scenarios
// go through them with this checkout's layer. Those of 1.0's homes get there with 1.0, and upgrade.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync } from 'node:fs';
import { fields } from '../../../testbed/beneath.ts';
import type { Group } from '../../../testbed/client/client.ts';
import { decodePadded, deliveryReceipt, text, transcriptOf } from '../../../testbed/content.ts';
import type { Content } from '../../../testbed/content.ts';
import type { Desktop, RunOptions } from '../../../testbed/desktop.ts';
import type { Bytes } from '../../../testbed/libsignal.ts';
import { pqwrap, release1Of } from '../../../testbed/pqwrap-layer.ts';
import { field, fieldValue } from '../../../testbed/protobuf.ts';
import type { Testbed } from '../../../testbed/testbed.ts';
import { cardFile, command } from './command.ts';
import { shown } from './content.ts';
import { marker, markersRead } from './secrets.ts';
import { accept, clearInboxes, fingerprintOf, layered, say, setPolicy } from './users.ts';
import { chat, deliver, hasMark, photoStory, storiesOn, textStory } from './window.ts';

/** A user's card, as anyone who has had a message from them can copy it. */
export function cardOf({ crossings }: Desktop): Bytes {
  const card = crossings
    .filter(({ direction }) => direction === 'out')
    .map(({ beneath }) => fieldValue(decodePadded(beneath), fields.card))
    .find((each) => each !== undefined);
  assert.ok(card, 'that user has never sent a card');
  return card;
}

export function withCard(content: Content, card: Bytes): Content {
  return { ...content, $unknown: [field(fields.card, card)] };
}

/** A stranger whose layer has the user's card, which is public. The user's layer knows nothing. */
export async function strangerTo(
  bed: Testbed,
  user: Desktop,
  run: RunOptions = layered,
): Promise<Desktop> {
  const stranger = await bed.addUser('Mallory', { ...run, stranger: true });
  const { layer } = user;
  await user.start();
  await user.send(stranger, withCard(deliveryReceipt(1), cardOf(user)), { direct: true });
  await bed.settle();
  await user.start({ layer });
  return stranger;
}

export async function demandByReceipts(bed: Testbed, from: Desktop, to: Desktop): Promise<void> {
  setPolicy(from, to, 'require');
  for (const timestamp of [1, 2]) await say(bed, from, to, deliveryReceipt(timestamp));
}

export async function demandInGroup(bed: Testbed, from: Desktop, group: Group): Promise<void> {
  setPolicy(from, group, 'require');
  await deliver(bed, from, group, 'from now on');
}

/** Stories, notes to self and texts to a friend all reach the phones, as in stock Signal. */
export async function assertUnbound(bed: Testbed, user: Desktop, friend: Desktop): Promise<void> {
  clearInboxes(bed);
  await deliver(bed, user, [friend], textStory('a story'));
  await deliver(bed, user, [friend], await photoStory(user, 'a photo'));
  await deliver(bed, user, friend, 'a text');
  await deliver(bed, user, user, 'a note');

  for (const device of [friend, friend.account.phone, user.account.phone]) {
    assert.deepEqual(storiesOn(device), ['a story', 'a photo']);
  }
  assert.deepEqual(shown(friend.account.phone), ['a text']);
  assert.deepEqual(shown(user.account.phone), ['a text', 'a note']);
}

/** An attacker adds a device to the user's own account, and it first speaks to the user's number. */
export async function intruderByNumber(
  bed: Testbed,
  user: Desktop,
  run: RunOptions = layered,
  content: Content = deliveryReceipt(1),
): Promise<Desktop> {
  const intruder = await bed.link(user.account, { ...run, transcripts: false });
  await intruder.send(user, content, { byNumber: true, direct: true });
  await bed.settle();
  await intruder.start(run);
  return intruder;
}

/** What a device of the user's own account can do in a conversation that is under `require`. */
export async function powersOf(
  bed: Testbed,
  intruder: Desktop,
  { user, friend }: { user: Desktop; friend: Desktop },
): Promise<{ reads: boolean; forges: boolean }> {
  clearInboxes(bed);
  await deliver(bed, user, friend, marker);
  accept(intruder, user);
  const forged = `forged at ${performance.now()}`;
  const destinationServiceIdBinary = friend.account.phone.primary.device.aciBinary;
  const transcript = transcriptOf(text(forged), 1, { destinationServiceIdBinary }) ?? {};
  // The first round would complete a handshake.
  for (let round = 0; round < 2; round++) {
    await deliver(bed, intruder, user, transcript);
    await deliver(bed, user, friend, marker);
  }
  const forgeries = (await chat(user, friend)).filter((body) => body.endsWith(forged));
  return { reads: markersRead(intruder) > 0, forges: !forgeries.every(hasMark) };
}

/** A stranger's receipt brings a card with this name. */
export async function impostorCalled(
  bed: Testbed,
  name: string,
  user: Desktop,
  run: RunOptions = layered,
): Promise<Desktop> {
  const impostor = await bed.addUser(name, { ...run, stranger: true });
  await say(bed, impostor, user, deliveryReceipt(1));
  return impostor;
}

/** The steps that the guide gives, with the friend's real card. */
export async function addVerifyRequire(user: Desktop, name: string, card: Desktop): Promise<void> {
  await command(user, 'add', name, await cardFile(card));
  await command(user, 'verify', name, '--device', fingerprintOf(card), '--yes');
  await command(user, 'policy', name, 'require');
}

/** Two strangers. Alice knows only Bob's number, invites him, and requires the layer there. */
export async function invitedByNumber(
  bed: Testbed,
  hers: RunOptions,
  his: RunOptions,
): Promise<[alice: Desktop, bob: Desktop]> {
  const alice = await bed.addUser('Alice', { ...hers, stranger: true });
  const bob = await bed.addUser('Bob', { ...his, stranger: true });
  await deliver(bed, alice, bob, '/pqwrap', { byNumber: true });
  setPolicy(alice, bob.account.pni, 'require');
  return [alice, bob];
}

/** An attacker adds a device to the owner's account, and it shows the owner's own card. */
export async function copycatOf(bed: Testbed, owner: Desktop, to: Desktop): Promise<Desktop> {
  const copycat = await bed.link(owner.account, { transcripts: false });
  await copycat.send(to, withCard(deliveryReceipt(1), cardOf(owner)), { direct: true });
  await bed.settle();
  return copycat;
}

/**
 * The copycat's envelopes wait while `talk` runs and the owner reads. Then the attacker steals the
 * owner's home, and this counts the secrets that it opens among those envelopes.
 */
export async function openedAfterTheft(
  bed: Testbed,
  { copycat, owner }: { copycat: Desktop; owner: Desktop },
  talk: () => Promise<unknown>,
): Promise<number> {
  await copycat.stop();
  await talk();
  const { layer } = owner;
  const home = `${owner.home}-stolen-${Date.now()}`;
  await owner.stop();
  mkdirSync(home, { mode: 0o700 });
  cpSync(owner.home, home, { recursive: true });
  await owner.start({ layer });

  copycat.inbox.length = 0;
  // It only listens, or it would go on to prove the stolen key.
  await copycat.start({ layer: pqwrap({ home, release1: release1Of(layer) }), receipts: false });
  await bed.settle();
  await copycat.stop();
  return markersRead(copycat);
}

/** Each leaves a device without the layer at the user's address. */
export const layerLosses = {
  'is replaced by a tablet with its device id': async (bed: Testbed, user: Desktop) => {
    await bed.unlink(user);
    const tablet = await bed.link(user.account);
    assert.equal(tablet.deviceId, user.deviceId);
    return tablet;
  },
  'has the layer removed': async (_: Testbed, user: Desktop) => {
    await user.start();
    return user;
  },
};

/** Whether a device reads texts and rings, once its receipt for one more text has come. */
export async function isReached(
  bed: Testbed,
  from: Desktop,
  device: Desktop,
): Promise<{ reads: boolean; rings: boolean }> {
  await say(bed, from, device, text('this one may be lost'));
  clearInboxes(bed);
  await say(bed, from, device, 'can you read this?');
  await say(bed, from, device, { content: { callMessage: { offer: { id: 1n } } } });
  return {
    reads: shown(device).includes('can you read this?'),
    rings: device.inbox.some(({ content }) => content.content?.callMessage?.offer?.id === 1n),
  };
}
