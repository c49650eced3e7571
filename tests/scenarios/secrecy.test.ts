// What a user wrote under require is never readable by someone who has broken Signal's own encryption.
import assert from 'node:assert/strict';
import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { texts } from 'pqwrap/signal';
import { data, deliveryReceipt, text } from '../../testbed/content.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { modes, pqwrap, withDevice } from '../../testbed/pqwrap-layer.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { cardFile, command } from './support/command.ts';
import { shown } from './support/content.ts';
import { byTurns, scenario } from './support/scenario.ts';
import { assertNoLeak, everyKind, marker, markersRead } from './support/secrets.ts';
import {
  addVerifyRequire,
  copycatOf,
  impostorCalled,
  intruderByNumber,
  invitedByNumber,
  openedAfterTheft,
  powersOf,
} from './support/situations.ts';
import {
  accept,
  acquaint,
  acquaintedPair,
  contactOf,
  fingerprintOf,
  layered,
  pairOwnDevices,
  say,
  setPolicy,
  verify,
} from './support/users.ts';
import { chat, deliver, photoStory, retryAll, textStory, write } from './support/window.ts';

const byNumber = { byNumber: true };
const variant = byTurns();

// A message that was refused.

scenario('no kind that was refused leaves stock when it is retried under auto', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob')];
  setPolicy(alice, bob, 'require');
  const { kinds, secrets } = await everyKind(alice);
  const dated = Object.values(kinds).filter(
    ({ content }) => content?.dataMessage ?? content?.editMessage,
  );
  for (const content of dated) {
    assert.notEqual((await write(bed, alice, bob, content)).status, 'sent');
  }
  setPolicy(alice, bob, 'auto');
  await alice.start(layered);
  await retryAll(bed, alice);

  assertNoLeak(bed, secrets);
  await deliver(bed, alice, bob, 'new text goes');
  assert.deepEqual(shown(bob), ['new text goes']);
});

scenario('a story that was refused does not leave stock when it is retried', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob')];
  setPolicy(alice, bob, 'require');
  for (const story of [await photoStory(alice, marker), textStory(marker)]) {
    assert.notEqual((await write(bed, alice, [bob], story)).status, 'sent');
  }
  setPolicy(alice, bob, 'auto');
  await retryAll(bed, alice);

  assertNoLeak(bed);
});

scenario(
  'text that the default policy refused goes inside once the layer is there',
  async (bed) => {
    const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob')];
    withDevice(alice, (device) => device.setDefaultPolicy('require'));
    await write(bed, alice, bob, marker);
    withDevice(alice, (device) => device.setDefaultPolicy('auto'));
    await bob.start(layered);
    await say(bed, bob, alice, 'I have it now');
    await retryAll(bed, alice);

    assertNoLeak(bed);
    assert.equal(markersRead(bob), 1);
  },
);

for (const place of ['a chat', 'a group'] as const) {
  variant(`text in ${place} that a changed key stopped stays inside on a retry`, async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const to = place === 'a chat' ? bob : await bed.createGroup([alice.account, bob.account]);
    setPolicy(alice, to, 'require');
    await deliver(bed, alice, to, 'from now on');
    await bob.stop();
    rmSync(bob.home, { recursive: true });
    await bob.start(layered);
    await say(bed, bob, alice, 'I have a new key');
    assert.notEqual((await write(bed, alice, to, marker)).status, 'sent');

    setPolicy(alice, to, 'auto');
    accept(alice, bob);
    await retryAll(bed, alice);
    assertNoLeak(bed);
    assert.equal(markersRead(bob), 1);
  });
}

scenario(
  'text that was refused at a number stays inside when it is retried at the account',
  async (bed) => {
    const [alice, bob] = await invitedByNumber(bed, layered, {});
    await write(bed, alice, bob, marker, byNumber);
    await deliver(bed, bob, alice, 'who is this?');
    for (const { address } of withDevice(alice, (device) => device.contacts())) {
      if (address) setPolicy(alice, address, 'auto');
    }
    await retryAll(bed, alice);

    assertNoLeak(bed);
  },
);

// A conversation that moves from a number to an account.

scenario('require can be set on a number before the first message to it', async (bed) => {
  const [alice, bob] = [
    await bed.addUser('Alice', layered),
    await bed.addUser('Bob', { stranger: true }),
  ];
  await command(alice, 'policy', bob.account.pni, 'require');

  assert.equal((await write(bed, alice, bob, marker, byNumber)).status, 'failed');
  assertNoLeak(bed);
});

const answers = {
  'a desktop without the layer': (bed: Testbed, bob: Desktop, alice: Desktop) =>
    deliver(bed, bob, alice, 'who is this?'),
  'the phone': (bed: Testbed, bob: Desktop, alice: Desktop) =>
    bed.answerFromPhone(bob.account, alice, 'who is this?'),
  'a reaction, which is not shown': (bed: Testbed, bob: Desktop, alice: Desktop) =>
    deliver(bed, bob, alice, data({ reaction: { targetSentTimestamp: 1n, emoji: '👍' } })),
};

for (const [source, answer] of Object.entries(answers)) {
  scenario(`require on a number follows an answer from ${source}`, async (bed) => {
    const [alice, bob] = await invitedByNumber(bed, layered, {});
    await answer(bed, bob, alice);
    await bed.settle();
    await write(bed, alice, bob, marker, byNumber);
    await write(bed, alice, bob, marker);

    assertNoLeak(bed);
    assert.equal(contactOf(alice, bob).policy, 'require');
  });
}

for (const mode of modes) {
  scenario(`require on a number follows a wrapped answer in ${mode} mode`, async (bed) => {
    const run = { layer: pqwrap({ mode }) };
    const [alice, bob] = await invitedByNumber(bed, run, run);
    await deliver(bed, bob, alice, 'I have it');
    await deliver(bed, alice, bob, marker, byNumber);

    assertNoLeak(bed);
    assert.equal(bob.inbox.at(-1)?.to, bob.aci);
    assert.equal(markersRead(bob), 1);
  });
}

scenario(
  'require on a number follows when the host joins it to an account without a message',
  async (bed) => {
    const [alice, bob] = await invitedByNumber(bed, layered, {});
    await bed.tell(alice.account, {
      people: [{ account: bob.aci, phoneIdentity: bob.account.pni }],
    });
    await write(bed, alice, bob, marker, byNumber);

    assertNoLeak(bed);
  },
  { facts: true },
);

scenario(
  'a false claim to a number takes its require neither away nor from its owner',
  async (bed) => {
    const [alice, bob] = await invitedByNumber(bed, layered, {});
    const mallory = await bed.addUser('Mallory', { ...layered, stranger: true });
    const pni = bob.account.phone.primary.device.checkedPniRawUuid;
    const pniSignatureMessage = { pni, signature: new Uint8Array(64) };
    await say(bed, mallory, alice, { ...text('it is me'), pniSignatureMessage });
    await write(bed, alice, bob, marker, byNumber);
    await deliver(bed, bob, alice, 'who is this?');
    await write(bed, alice, bob, marker, byNumber);

    assertNoLeak(bed);
    assert.equal(markersRead(mallory), 0);
  },
);

// A device that an attacker adds to our own account.

for (const mode of modes) {
  scenario(
    `a device of our account gains nothing through our number in ${mode} mode`,
    async (bed) => {
      const [user, friend] = await acquaintedPair(bed, mode);
      setPolicy(user, friend, 'require');
      const intruder = await intruderByNumber(bed, user, { layer: pqwrap({ mode }) });

      assert.deepEqual(await powersOf(bed, intruder, { user, friend }), {
        reads: false,
        forges: false,
      });
      assertNoLeak(bed);
    },
  );
}

scenario(
  'nor does it by writing to our number before the layer has seen our account',
  async (bed) => {
    const user = await bed.addUser('Alice', layered);
    const intruder = await intruderByNumber(bed, user, layered, text('hello'));
    const friend = await bed.addUser('Bob', layered);
    await acquaint(bed, user, friend);
    setPolicy(user, friend, 'require');

    assert.deepEqual(await powersOf(bed, intruder, { user, friend }), {
      reads: false,
      forges: false,
    });
    assertNoLeak(bed);
  },
);

// A name that came from a card.

for (const name of ['bob', 'BOB']) {
  variant(
    `a stranger's card named ${name} draws in nothing that the user does to bob`,
    async (bed) => {
      const [alice, bob] = [
        await bed.addUser('Alice', layered),
        await bed.addUser('Bob Smith', layered),
      ];
      const impostor = await impostorCalled(bed, name, alice);
      await addVerifyRequire(alice, 'bob', bob);

      const { address, devices } = withDevice(alice, (device) => device.contact('bob'));
      assert.notEqual(address, impostor.aci);
      assert.deepEqual(
        devices.map(({ identity }) => identity.fingerprint),
        [fingerprintOf(bob)],
      );
      await acquaint(bed, alice, bob);
      await deliver(bed, alice, bob, marker);
      assertNoLeak(bed);
    },
  );
}

const namings = {
  add: async (alice: Desktop, bob: Desktop) => command(alice, 'add', 'bob', await cardFile(bob)),
  accept: (alice: Desktop, bob: Desktop) => {
    const card = withDevice(alice, (device) => device.card());
    const pasted = withDevice(bob, (device) => {
      device.addContact('Alice', card);
      return device.wrap('Alice', Buffer.from('hello'));
    });
    withDevice(alice, (device) => device.open(pasted));
    return command(alice, 'accept', fingerprintOf(bob), '--as', 'bob');
  },
  rename: async (alice: Desktop, bob: Desktop) => {
    await command(alice, 'add', 'Robert', await cardFile(bob));
    return command(alice, 'rename', 'Robert', 'bob');
  },
};

for (const [verb, nameHim] of Object.entries(namings)) {
  scenario(`even an acquaintance's card yields its name to ${verb}`, async (bed) => {
    const [alice, namesake] = await acquaintedPair(bed);
    const bob = await bed.addUser('Bob Smith', layered);
    await nameHim(alice, bob);

    const { address, devices } = withDevice(alice, (device) => device.contact('bob'));
    assert.notEqual(address, namesake.aci);
    assert.deepEqual(
      devices.map(({ identity }) => identity.fingerprint),
      [fingerprintOf(bob)],
    );
    assert.deepEqual((await say(bed, alice, namesake, 'still there')).formsTo(namesake), [
      'wrapped',
    ]);
  });
}

// A copied card.

for (const trust of ['pinned', 'verified'] as const) {
  variant(
    `a device that shows ${trust} Bob's card is given nothing that his home opens`,
    async (bed) => {
      const [alice, owner] = await acquaintedPair(bed);
      if (trust === 'verified') verify(alice, owner);
      setPolicy(alice, owner, 'require');
      const copycat = await copycatOf(bed, owner, alice);
      const opened = await openedAfterTheft(bed, { copycat, owner }, async () => {
        for (let count = 0; count < 3; count++) await deliver(bed, alice, owner, marker);
      });

      assert.deepEqual([opened, markersRead(owner)], [0, 3]);
      assertNoLeak(bed);
    },
  );
}

scenario('nor is one that shows the card of our own accepted desktop', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const owner = await bed.link(alice.account, layered);
  await pairOwnDevices(bed, alice, owner);
  setPolicy(alice, bob, 'require');
  const copycat = await copycatOf(bed, owner, alice);
  const opened = await openedAfterTheft(bed, { copycat, owner }, () =>
    deliver(bed, alice, bob, marker),
  );

  assert.deepEqual([opened, markersRead(owner)], [0, 1]);
});

scenario(
  'a desktop that is linked again with its home proves its key, and reads on',
  async (bed) => {
    const [alice, before] = await acquaintedPair(bed);
    verify(alice, before);
    setPolicy(alice, before, 'require');
    const bob = await bed.link(before.account);
    await bed.unlink(before);
    mkdirSync(bob.home, { mode: 0o700 });
    cpSync(before.home, bob.home, { recursive: true });
    await bob.start(layered);
    await deliver(bed, bob, alice, 'linked again');
    await write(bed, alice, bob, 'this one may be withheld');
    await deliver(bed, alice, bob, marker);

    assert.equal(shown(bob).at(-1), marker);
    assertNoLeak(bed);
  },
);

// Our own second desktop, which nobody has accepted yet.

for (const place of ['a chat', 'a group'] as const) {
  for (const writer of ['our first desktop', 'the other side'] as const) {
    variant(
      `a notice from ${writer} keeps a new desktop from sending stock in ${place}`,
      async (bed) => {
        const [alice, bob] = await acquaintedPair(bed);
        const group = await bed.createGroup([alice.account, bob.account]);
        const [toBob, toAlice] = place === 'a chat' ? [bob, alice] : [group, group];
        setPolicy(alice, toBob, 'require');
        await deliver(bed, alice, toBob, 'from now on');
        const laptop = await bed.link(alice.account, layered);
        await (writer === 'the other side'
          ? deliver(bed, bob, toAlice, marker)
          : deliver(bed, alice, toBob, marker));
        assert.ok((await chat(laptop, toBob)).at(-1)?.endsWith(texts.withheld));
        await laptop.start(layered);
        await write(bed, laptop, toBob, marker);
        assertNoLeak(bed);

        // Such a notice binds that conversation alone, and not for ever.
        const carol = await bed.addUser('Carol');
        await deliver(bed, laptop, carol, 'elsewhere');
        assert.deepEqual(shown(carol), ['elsewhere']);
        await pairOwnDevices(bed, alice, laptop);
        accept(bob, laptop);
        setPolicy(alice, toBob, 'auto');
        await deliver(bed, alice, toBob, 'never mind');
        await say(bed, laptop, bob, deliveryReceipt(1));
        await deliver(bed, bob, toAlice, 'fine');
        await deliver(bed, laptop, toBob, 'in the open');
        assert.equal(shown(bob.account.phone).at(-1), 'in the open');
      },
    );
  }
}
