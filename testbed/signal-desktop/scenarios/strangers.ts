// A stranger affects only the conversation with that stranger.
import assert from 'node:assert/strict';

import { deliveryReceipt, text } from '../../content.ts';
import type { Desktop } from '../driver/desktop.ts';
import { withCard } from '../driver/impostor.ts';
import type { Impostor } from '../driver/impostor.ts';
import { until } from '../driver/waiting.ts';
import type { Copy } from '../driver/wiretap.ts';
import type { Cast, Scenario } from './cast.ts';
import {
  contactAt,
  deliver,
  groupContext,
  ordinaryText,
  reachesPhone,
  sentTo,
  sessionsOf,
  setPolicy,
  storyReachesPhones,
} from './steps.ts';

/** A stranger who has `user`'s card, and whose own policy is `require` everywhere. */
async function demandingStranger(cast: Cast, user: Desktop): Promise<Impostor> {
  const stranger = cast.impostor(await cast.stage.addAccount('Mallory'), 'Mallory');
  await stranger.learn(user);
  stranger.home.setDefaultPolicy('require');
  return stranger;
}

const receipts: Scenario = {
  name: 'stranger-require',
  claim: "a stranger's require stops no story, and keeps no transcript from our phone",
  async run(cast) {
    const { alice, bob } = await cast.pair();
    const carol = await cast.phoneContact(alice, 'Carol');
    const stranger = await demandingStranger(cast, alice);
    await stranger.send(alice, deliveryReceipt(1));
    await stranger.send(alice, deliveryReceipt(2));
    await cast.stage.settle();

    await storyReachesPhones(cast.stage, alice, carol);
    const body = ordinaryText();
    await deliver(alice, bob, body);
    await reachesPhone(alice.account, body);
  },
};

const inviteLink: Scenario = {
  name: 'invite-link',
  claim: "someone who has only a group's invite link cannot put it under require",
  async run(cast) {
    const { alice, bob } = await cast.pair();
    const group = await cast.stage.addGroup('Neighbours', [alice.account, bob.account]);
    const stranger = await demandingStranger(cast, alice);
    for (const body of ['one', 'two']) {
      const timestamp = Date.now();
      const content = text(body, { ...groupContext(group), timestamp: BigInt(timestamp) });
      await stranger.send(alice, content, { timestamp });
    }
    await cast.stage.settle();

    const body = ordinaryText();
    await alice.send(group.id, body);
    await reachesPhone(bob.account, body);
  },
};

const override: Scenario = {
  name: 'override',
  claim: 'a member who demands require is named, and an override outlasts their next demand',
  async run(cast) {
    const { alice, bob } = await cast.pair();
    const { id } = await cast.stage.addGroup('Allotments', [alice.account, bob.account]);
    await alice.shown(await bob.send(id, ordinaryText()));
    setPolicy(bob, id, 'require');
    await alice.shown(await bob.send(id, cast.secret()));

    const [group, demander] = [contactAt(alice, id).name, contactAt(alice, bob.aci).name];
    const demands = alice.home((home) => home.demands(group));
    assert.partialDeepStrictEqual(demands, [{ contact: demander, overridden: false }]);
    alice.home((home) => home.overrideDemands(group, demander));
    await alice.shown(await bob.send(id, cast.secret()));
    const body = ordinaryText();
    await alice.send(id, body);
    await reachesPhone(bob.account, body);
  },
};

/** The copies that `user` sends to a new stranger whose texts come with someone else's card. */
async function answersToCard({ stage }: Cast, user: Desktop, card: Uint8Array): Promise<Copy[]> {
  const stranger = await stage.addAccount('Mallory');
  const probe = async () => {
    const timestamp = Date.now();
    const hello = text('Hello', { timestamp: BigInt(timestamp) });
    await stranger.send(user.device, withCard(hello, Buffer.from(card)), { timestamp });
    await user.shown(timestamp);
  };
  // Desktop sends receipts only once the request is accepted.
  await probe();
  await user.answerRequest(stranger.aci, 'accept');
  await until('the stranger has our profile key', () => stranger.inbox.length > 0);
  await stage.settle();
  const copies = stage.wiretap.watch();
  await probe();
  const answers = () => sentTo(copies(), stranger, 1);
  await until('the stranger has a receipt', () => answers().length > 0);
  await stage.settle();
  return answers();
}

const cardProbe: Scenario = {
  name: 'card-probe',
  claim: "a stranger who shows a third person's card does not learn whether we know them",
  async run(cast) {
    const { stage } = cast;
    const { alice, bob } = await cast.pair();
    const unknown = cast.impostor(await stage.addAccount('Dan'), 'Dan');
    const [unknownCard] = stage.build.library.dearmor(unknown.home.card());
    assert.ok(unknownCard instanceof Uint8Array);
    const known = await answersToCard(cast, alice, stage.wiretap.cardOf(bob));
    const control = await answersToCard(cast, alice, unknownCard);
    const sizes = (copies: Copy[]) => copies.map(({ padded }) => padded.length);
    assert.deepEqual(sizes(known), sizes(control));

    const copies = stage.wiretap.watch();
    await deliver(alice, bob, ordinaryText());
    const real = sessionsOf(stage, sentTo(copies(), bob, bob.device.deviceId));
    assert.ok(real.length > 0);
    assert.ok(!sessionsOf(stage, known).some((session) => real.includes(session)));
  },
};

export const strangers = [receipts, inviteLink, override, cardProbe];
