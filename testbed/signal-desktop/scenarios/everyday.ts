// What two users do every day.
import assert from 'node:assert/strict';
import { join } from 'node:path';

import { until } from '../driver/waiting.ts';
import type { Scenario } from './cast.ts';
import {
  bodiesOn,
  checkPhoto,
  contactAt,
  deliver,
  ordinaryText,
  photo,
  reachesPhone,
  sentTo,
  setPolicy,
  textFromPhone,
} from './steps.ts';

const text: Scenario = {
  name: 'text',
  claim: 'text and a picture go wrapped to a Desktop, and stock to phones',
  async run(cast) {
    const { alice, bob } = await cast.pair();
    for (const [from, to] of [
      [alice, bob],
      [bob, alice],
    ] as const) {
      const copies = cast.stage.wiretap.watch();
      const body = ordinaryText();
      const timestamp = await from.send(to.aci, body, [photo()]);
      assert.equal((await to.shown(timestamp)).body, body);
      await checkPhoto(from, to, timestamp);
      const toDesktop = sentTo(copies(), to, to.device.deviceId);
      assert.ok(toDesktop.length > 0);
      assert.ok(
        toDesktop.every(({ frame, padded }) => frame && !Buffer.from(padded).includes(body)),
      );
      await reachesPhone(to.account, body);
      await reachesPhone(from.account, body);
    }
  },
};

const verifying: Scenario = {
  name: 'verifying',
  claim: "once safety numbers are compared, stock text in a contact's name is marked",
  async run(cast) {
    const { alice, bob } = await cast.pair();
    assert.deepEqual(
      contactAt(alice, bob.aci).devices.map(({ trust }) => trust),
      ['verified'],
    );
    await deliver(bob, alice, ordinaryText());
    const { body } = await alice.shown(await textFromPhone(bob.account, alice, 'forged'));
    assert.equal(body, `${cast.stage.build.layer.texts.unprotected}\nforged`);
  },
};

const required: Scenario = {
  name: 'require',
  claim: 'under require, text, pictures, long texts, edits and replies stay inside the layer',
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    const caption = cast.secret();
    const timestamp = await alice.send(bob.aci, caption, [photo()]);
    await cast.keepKeysSecret(alice, timestamp);
    await checkPhoto(alice, bob, timestamp);
    assert.equal((await bob.shown(timestamp)).body, caption);

    const long = `${cast.secret()} ${'and so on '.repeat(300)}and that is all`;
    const longTimestamp = await alice.send(bob.aci, long);
    await cast.keepKeysSecret(alice, longTimestamp);
    await until('Bob has all of it', async () => (await bob.shown(longTimestamp)).body === long);

    const reply = await deliver(bob, alice, cast.secret());
    const corrected = cast.secret();
    await bob.edit(reply, corrected);
    await until('Alice sees the edit', async () => (await alice.shown(reply)).body === corrected);
    await bob.deleteForEveryone(reply);
    await until(
      'Alice sees the deletion',
      async () => (await alice.shown(reply)).deletedForEveryone,
    );

    for (const { account } of [alice, bob]) {
      assert.ok(bodiesOn(account).includes(cast.stage.build.layer.texts.withheld));
    }
  },
};

const group: Scenario = {
  name: 'group',
  claim: 'a group goes by sender key under auto, and to each device under require',
  async run(cast) {
    const { stage } = cast;
    const { alice, bob } = await cast.pair();
    const carol = await cast.phoneContact(alice, 'Carol');
    const { id } = await stage.addGroup('Hikers', [alice.account, bob.account, carol]);

    const underAuto = stage.wiretap.watch();
    const open = ordinaryText();
    assert.equal((await bob.shown(await alice.send(id, open))).body, open);
    await reachesPhone(carol, open);
    assert.ok(underAuto().some(({ to, padded }) => !to && Buffer.from(padded).includes(open)));

    setPolicy(alice, id, 'require');
    for (const [from, to] of [
      [alice, bob],
      [bob, alice],
    ] as const) {
      const secret = cast.secret();
      assert.equal((await to.shown(await from.send(id, secret))).body, secret);
    }
    await reachesPhone(carol, stage.build.layer.texts.withheld);
  },
};

const resend: Scenario = {
  name: 'resend',
  claim: 'a message that Signal cannot decrypt is sent again, and still under require',
  async run(cast) {
    const { server, wiretap } = cast.stage;
    const { alice, bob } = await cast.pairUnderRequire();
    await cast.stage.settle();
    const copies = wiretap.watch();
    await bob.quit();
    const secret = cast.secret();
    // Unless Bob's Desktop can tell who sent the envelope, it cannot ask for it again.
    await alice.evaluate((window, aci) => {
      window.ConversationController.get(aci)?.set({ sealedSender: 2 });
    }, bob.aci);
    server.damageNext(bob.device);
    const timestamp = await alice.send(bob.aci, secret);
    setPolicy(alice, bob.aci, 'auto');
    await bob.start();
    await until('Bob has the text', async () => (await bob.message(timestamp))?.body === secret);
    assert.ok(sentTo(copies(), bob, bob.device.deviceId).length > 1);
    await deliver(alice, bob, ordinaryText());
  },
};

const facts: Scenario = {
  name: 'facts',
  claim: 'what the layer is told of accounts, people and groups is true',
  async run(cast) {
    const { stage } = cast;
    const { alice, bob } = await cast.pair();
    const ask = (question: string, address = '') =>
      alice.evaluate(
        (window, file, question, address) => {
          const load = process.getBuiltinModule('module').createRequire(file);
          type Facts = Record<string, (address: string) => unknown>;
          const { desktopFacts } = load(file) as { desktopFacts: (window: object) => Facts };
          return desktopFacts(window)[question]?.(address);
        },
        join(stage.build.dist, 'desktop/host/facts.js'),
        question,
        address,
      );
    const accepted = async (aci: string) =>
      ((await ask('person', aci)) as { accepted: boolean }).accepted;

    assert.deepEqual(await ask('self'), { account: alice.aci, phoneIdentity: alice.account.pni });
    assert.partialDeepStrictEqual(await ask('person', bob.aci), {
      account: bob.aci,
      name: 'Bob',
      accepted: true,
    });

    const [dave, erin] = [await stage.addAccount('Dave'), await stage.addAccount('Erin')];
    assert.equal(await ask('person', dave.aci), undefined);
    await textFromPhone(dave, alice, 'You do not know me');
    assert.equal(await accepted(dave.aci), false);
    await alice.answerRequest(dave.aci, 'accept');
    await until('Dave is accepted', () => accepted(dave.aci));
    await alice.answerRequest(dave.aci, 'block');
    await until('Dave is blocked', async () => !(await accepted(dave.aci)));

    await alice.account.addContactByNumber(erin);
    const byNumber = await until('Alice knows the number', () => ask('person', erin.pni));
    assert.partialDeepStrictEqual(byNumber, { account: undefined, phoneIdentity: erin.pni });

    const { id } = await stage.addGroup('Choir', [alice.account, bob.account]);
    assert.deepEqual(await ask('group', id), { members: [alice.aci, bob.aci], title: 'Choir' });
  },
};

export const everyday = [text, verifying, required, group, resend, facts];
