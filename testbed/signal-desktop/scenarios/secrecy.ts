// What a user wrote under `require` never reaches a phone or the attacker.
import assert from 'node:assert/strict';

import { deliveryReceipt, text, transcriptOf } from '../../content.ts';
import { withCard } from '../driver/impostor.ts';
import { until } from '../driver/waiting.ts';
import type { Scenario } from './cast.ts';
import { converse, deliver, requireOfPhone, sentTo, sessionsOf, setPolicy } from './steps.ts';

const retry: Scenario = {
  name: 'retry',
  claim: 'refused text stays under require when it is retried after the policy is relaxed',
  async run(cast) {
    const { alice } = await cast.pair();
    const carol = await cast.phoneContact(alice, 'Carol');
    await requireOfPhone(alice, carol);
    const refusals = alice.timesLogged('PqwrapError');
    const timestamp = await alice.write(carol.aci, cast.secret());
    await until('the layer has refused it', () => alice.timesLogged('PqwrapError') > refusals);
    setPolicy(alice, carol.aci, 'auto');
    assert.equal(await alice.outcome(timestamp), 'failed');
    await alice.retry(timestamp);
    await cast.stage.settle();
    assert.equal(await alice.outcome(timestamp), 'failed');
  },
};

const phoneIdentity: Scenario = {
  name: 'pni',
  claim: "require on a phone number follows the conversation to that person's account",
  async run(cast) {
    const { stage } = cast;
    const { alice } = await cast.pair();
    const dave = await stage.addUser('Dave');
    const { pni } = dave.account;
    await alice.account.addContactByNumber(dave.account);
    await until('Alice knows the number', () => alice.conversation(pni));
    await dave.shown(await alice.send(pni, 'Is this Dave?'));
    setPolicy(alice, pni, 'require');

    await dave.answerRequest(alice.aci, 'accept');
    await stage.settle();
    await alice.shown(await dave.send(alice.aci, 'It is'));
    await stage.settle();
    assert.equal((await alice.conversation(pni))?.serviceId, dave.aci);
    await deliver(alice, dave, cast.secret());
  },
};

const ownPhoneIdentity: Scenario = {
  name: 'own-pni',
  claim: 'a device in our own account gains nothing by writing to our phone number',
  spoils: true,
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    const attacker = cast.impostor(alice.account, 'Alice');
    const toNumber = { toPhoneIdentity: true };
    await attacker.send(alice, deliveryReceipt(1), toNumber);
    await cast.stage.settle();
    await deliver(alice, bob, cast.secret());
    await cast.stage.settle();

    await attacker.learn(alice);
    const timestamp = Date.now();
    const words = text('forged', { timestamp: BigInt(timestamp) });
    const forged = transcriptOf(words, timestamp, { destinationServiceId: bob.aci });
    await attacker.send(alice, forged ?? {}, { timestamp });
    await cast.stage.settle();
    assert.notEqual((await alice.message(timestamp))?.body, 'forged');
  },
};

const borrowedName: Scenario = {
  name: 'borrowed-name',
  claim: "a name on a stranger's card draws in no key that the user adds",
  async run(cast) {
    const { stage } = cast;
    const { alice } = await cast.pair();
    const stranger = cast.impostor(await stage.addAccount('Mallory'), 'Frank');
    await stranger.send(alice, deliveryReceipt(1));
    const frank = await stage.addUser('Frank');
    await stage.introduce(alice.account, frank.account);

    const card = frank.home((home) => home.card());
    alice.home((home) => {
      const { fingerprint } = home.addContact('frank', card, { anotherDevice: true });
      home.verify('frank', fingerprint);
    });
    alice.home((home) => home.setPolicy('frank', 'require'));
    await converse(stage, frank, alice);
    await deliver(alice, frank, cast.secret());
  },
};

const copiedCard: Scenario = {
  name: 'copied-card',
  claim: "another device that shows a contact's own card gets no frame of their session",
  spoils: true,
  async run(cast) {
    const { stage } = cast;
    const { alice, bob } = await cast.pairUnderRequire();
    await bob.account.send(alice.device, withCard(deliveryReceipt(1), stage.wiretap.cardOf(bob)));
    await stage.settle();
    const copies = stage.wiretap.watch();
    await deliver(alice, bob, cast.secret());
    const sessionsAt = (deviceId: number) => sessionsOf(stage, sentTo(copies(), bob, deviceId));
    const real = sessionsAt(bob.device.deviceId);
    assert.ok(real.length > 0);
    assert.deepEqual(
      sessionsAt(1).filter((session) => real.includes(session)),
      [],
    );
  },
};

const secondDesktop: Scenario = {
  name: 'second-desktop',
  claim: 'a new Desktop of ours sends nothing stock where it has been shown withheld notices',
  spoils: true,
  async run(cast) {
    const { stage } = cast;
    const { alice, bob } = await cast.pairUnderRequire();
    const laptop = await stage.addDesktop(alice.account);
    const { withheld } = stage.build.layer.texts;
    const { body } = await laptop.shown(await alice.send(bob.aci, cast.secret()));
    assert.ok(body?.endsWith(withheld));
    await stage.settle();
    await laptop.outcome(await laptop.write(bob.aci, cast.secret()));
  },
};

export const secrecy = [
  retry,
  phoneIdentity,
  borrowedName,
  ownPhoneIdentity,
  copiedCard,
  secondDesktop,
];
