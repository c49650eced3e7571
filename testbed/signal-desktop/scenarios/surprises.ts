// A refusal fails at once, and whatever `require` need not touch works as in stock Signal.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';

import { data } from '../../content.ts';
import type { Pointer } from '../../content.ts';
import type { Desktop } from '../driver/desktop.ts';
import { until } from '../driver/waiting.ts';
import type { Cast, Scenario } from './cast.ts';
import {
  answerBackfill,
  bodiesOn,
  contactAt,
  converse,
  deliver,
  groupContext,
  ordinaryText,
  reachesPhone,
  requireOfPhone,
  setPolicy,
  storyReachesPhones,
  textFromPhone,
} from './steps.ts';

const refusal: Scenario = {
  name: 'refusal',
  claim: 'a refused message fails at once, counts as no copy, and does not hold up /pqwrap',
  async run(cast) {
    const { alice } = await cast.pair();
    const carol = await cast.phoneContact(alice, 'Carol');
    await requireOfPhone(alice, carol);
    await cast.stage.settle();
    const { copies } = contactAt(alice, carol.aci);
    assert.equal(await alice.outcome(await alice.write(carol.aci, cast.secret())), 'failed');
    assert.deepEqual(contactAt(alice, carol.aci).copies, copies);
    await alice.send(carol.aci, '/pqwrap');
    await reachesPhone(carol, cast.stage.build.layer.texts.invitation);
  },
};

const groupUpdate: Scenario = {
  name: 'group-update',
  claim: "under require, a removal is seen though Android's update bears the group's timer",
  async run(cast) {
    const { stage } = cast;
    const { alice, bob } = await cast.pair();
    const carol = await cast.phoneContact(alice, 'Carol');
    const group = await stage.addGroup('Board', [bob.account, alice.account, carol]);
    await bob.shown(await alice.send(group.id, ordinaryText()));
    setPolicy(alice, group.id, 'require');
    await alice.open(bob.aci);
    await stage.settle();

    const change = await bob.account.removeFromGroup(group, carol);
    const timestamp = Date.now();
    const groupV2 = { ...groupContext(group).groupV2, ...change };
    const update = data({ groupV2, expireTimer: 3600, timestamp: BigInt(timestamp) });
    await bob.account.send(alice.device, update, { timestamp });
    await until('Alice sees that Carol is gone', async () => {
      return (await alice.conversation(group.id))?.membersV2?.length === 2;
    });
  },
};

/** One message is lost: the sender's layer learns from its receipt that `reader` has none. */
async function getsStockAgain(cast: Cast, sender: Desktop, reader: Desktop): Promise<void> {
  await reader.shown(await sender.send(reader.aci, ordinaryText()));
  await cast.stage.settle();
  await deliver(sender, reader, ordinaryText());
}

/** A user with whom Alice has a confirmed session, under `auto`. */
async function acquaintance(cast: Cast, name: string, mode?: 'seal'): Promise<[Desktop, Desktop]> {
  const { alice } = await cast.pair();
  const other = await cast.stage.addUser(name, mode && { mode });
  await cast.stage.introduce(alice.account, other.account);
  await converse(cast.stage, alice, other);
  return [alice, other];
}

async function removeLayer(user: Desktop): Promise<void> {
  await user.quit();
  await user.uninstall();
  await user.start();
}

const uninstalled: Scenario = {
  name: 'uninstalled',
  claim: 'under auto, a Desktop from which the layer is removed gets stock copies again',
  async run(cast) {
    const [alice, grace] = await acquaintance(cast, 'Grace');
    await removeLayer(grace);
    await getsStockAgain(cast, alice, grace);
  },
};

const replaced: Scenario = {
  name: 'replaced',
  claim: "so does a device without the layer that takes over a Desktop's device id",
  async run(cast) {
    const [alice, heidi] = await acquaintance(cast, 'Heidi');
    await cast.stage.unlink(heidi);
    const tablet = await cast.stage.addDesktop(heidi.account, false);
    assert.equal(tablet.device.deviceId, heidi.device.deviceId);
    await getsStockAgain(cast, alice, tablet);
  },
};

const cannotRead: Scenario = {
  name: 'cannot-read',
  claim: 'under require, the sender learns that a Desktop has lost its layer',
  async run(cast) {
    const [alice, lena] = await acquaintance(cast, 'Lena');
    setPolicy(alice, lena.aci, 'require');
    await removeLayer(lena);
    const write = async () => {
      const outcome = await alice.outcome(await alice.write(lena.aci, cast.secret()));
      await cast.stage.settle();
      return outcome;
    };
    // One receipt without the layer's fields raises a doubt, and a second settles it.
    assert.equal(await write(), 'sent');
    const { name } = contactAt(alice, lena.aci);
    assert.equal(alice.home((home) => home.silentDevices(name)).length, 1);
    await write();
    assert.equal(await write(), 'failed');
  },
};

const story: Scenario = {
  name: 'story',
  claim: 'require in one conversation leaves a photo story for others alone',
  async run(cast) {
    const { alice } = await cast.pairUnderRequire();
    await storyReachesPhones(cast.stage, alice, await cast.phoneContact(alice, 'Carol'));
  },
};

const numberTranscript: Scenario = {
  name: 'pni-transcript',
  claim: 'require in one conversation leaves the transcripts of a chat with a phone number alone',
  async run(cast) {
    const { alice } = await cast.pairUnderRequire();
    const ivan = await cast.stage.addAccount('Ivan');
    await alice.account.addContactByNumber(ivan);
    await until('Alice knows the number', () => alice.conversation(ivan.pni));
    const body = ordinaryText();
    await alice.send(ivan.pni, body);
    await reachesPhone(ivan, body);
    await reachesPhone(alice.account, body);
  },
};

const invitation: Scenario = {
  name: 'invitation',
  claim: 'nobody sees a warning in the ordinary course of an invitation',
  async run(cast) {
    const { stage } = cast;
    const { alice } = await cast.pair();
    const judy = await stage.addUser('Judy');
    await alice.open(judy.aci);
    await judy.shown(await alice.send(judy.aci, '/pqwrap'));
    await judy.answerRequest(alice.aci, 'accept');
    await stage.settle();
    await deliver(judy, alice, ordinaryText());
    await deliver(alice, judy, ordinaryText());
  },
};

const reaction: Scenario = {
  name: 'reaction',
  claim: 'under require, a reaction puts no new text on phones',
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    const target = await deliver(bob, alice, cast.secret());
    await cast.stage.settle();
    const texts = () => [bodiesOn(alice.account).length, bodiesOn(bob.account).length];
    const before = texts();
    await alice.react(target, '👍');
    await until(
      'Bob sees it',
      async () => (await bob.shown(target)).reactions?.[0]?.emoji === '👍',
    );
    await cast.stage.settle();
    assert.deepEqual(texts(), before);
  },
};

const backfill: Scenario = {
  name: 'backfill',
  claim: "under require, our phone's backfill answers are taken for a message that came stock",
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    const target = await textFromPhone(bob.account, alice, ordinaryText());
    await answerBackfill(alice, bob.account, target);
    await until('Desktop has taken the answer', async () => {
      return (await alice.shown(target)).attachments?.length === 1;
    });
  },
};

/** An attachment that is never downloaded. */
function pointer(contentType: string): Pointer {
  const keys = { key: randomBytes(64), digest: randomBytes(32) };
  return {
    contentType,
    size: 4000,
    cdnNumber: 3,
    attachmentIdentifier: { cdnKey: 'gone' },
    ...keys,
  };
}

const longText: Scenario = {
  name: 'marked-long-text',
  claim: 'a long text under a mark does not hide its photos',
  async run(cast) {
    const { alice, bob } = await cast.pair();
    const attachments = [pointer('text/x-signal-plain'), pointer('image/png')];
    const timestamp = await textFromPhone(bob.account, alice, 'It begins', { attachments });
    // Desktop draws only the first attachment, unless that is a picture or a video.
    assert.equal((await alice.shown(timestamp)).attachments?.[0]?.contentType, 'image/png');
  },
};

const sealMode: Scenario = {
  name: 'seal-require',
  claim: 'a peer in seal mode leaves no require behind once it has gone back to auto',
  async run(cast) {
    const [alice, kim] = await acquaintance(cast, 'Kim', 'seal');
    for (const policy of ['require', 'auto'] as const) {
      setPolicy(kim, alice.aci, policy);
      await alice.shown(await kim.send(alice.aci, ordinaryText()));
      await cast.stage.settle();
    }
    const body = ordinaryText();
    await alice.send(kim.aci, body);
    await reachesPhone(kim.account, body);
  },
};

export const surprises = [
  refusal,
  groupUpdate,
  uninstalled,
  replaced,
  cannotRead,
  story,
  numberTranscript,
  invitation,
  reaction,
  backfill,
  longText,
  sealMode,
];
