// Each cell of the policy table, and how a policy spreads.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { dataMessageOf, decodePadded, text } from '../../testbed/content.ts';
import { modes, withDevice } from '../../testbed/pqwrap-layer.ts';
import { shown } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, leaks, marker } from './support/secrets.ts';
import {
  accept,
  acquaint,
  acquaintedPair,
  clearInboxes,
  contactOf,
  layered,
  say,
  setPolicy,
} from './support/users.ts';

for (const mode of modes) {
  for (const policy of ['auto', 'require'] as const) {
    scenario(
      `${policy}: a device with a pinned card gets a wrapped copy in ${mode} mode`,
      async (bed) => {
        const [alice, bob] = await acquaintedPair(bed, mode);
        setPolicy(alice, bob, policy);
        const copies = await say(bed, alice, bob, marker);
        const reply = await say(bed, bob, alice, 'a reply');

        assert.deepEqual([copies.formsTo(bob), reply.formsTo(alice)], [['wrapped'], ['wrapped']]);
        assert.deepEqual([shown(bob), shown(alice)], [[marker], ['a reply']]);
        assert.equal(
          dataMessageOf(decodePadded(copies.crossingTo(bob).beneath))?.body,
          texts.notice,
        );
        // Under auto Alice's side of the phones' copies holds the text. Bob's desktop never does.
        const exposed = policy === 'auto' ? ['Alice.2', "Alice's phone", "Bob's phone"] : [];
        assert.deepEqual(leaks(bed), exposed);
      },
    );
  }
}

scenario(
  'auto: any other device, our own included, gets a stock copy with our card',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const [hers, his] = [await bed.link(alice.account), await bed.link(bob.account)];
    const copies = await say(bed, alice, bob, 'for all');

    const others = [hers, his, alice.account.phone, bob.account.phone];
    assert.deepEqual(copies.formsTo(bob, ...others), [
      'wrapped',
      'stock',
      'stock',
      'stock',
      'stock',
    ]);
    assert.ok(copies.hasCardFor(hers) && copies.hasCardFor(his));
    for (const device of [bob, ...others]) assert.deepEqual(shown(device), ['for all']);
  },
);

scenario('require: any other device, our own included, gets a notice', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const [hers, his] = [await bed.link(alice.account), await bed.link(bob.account)];
  setPolicy(alice, bob, 'require');
  await say(bed, alice, bob, marker);

  assert.deepEqual(shown(bob), [marker]);
  for (const device of [hers, his, alice.account.phone, bob.account.phone]) {
    assert.deepEqual(shown(device), [texts.withheld]);
  }
  assertNoLeak(bed);
});

scenario(
  'auto: a contact without a card gets stock copies, and our card with backoff',
  async (bed) => {
    const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob')];
    const bodies = Array.from({ length: 12 }, (_, index) => `number ${index}`);
    const withCard = [];
    for (const body of bodies) {
      const copies = await say(bed, alice, bob, body);
      assert.deepEqual(copies.formsTo(bob, bob.account.phone), ['stock', 'stock']);
      withCard.push(copies.hasCardFor(bob));
    }
    await say(bed, bob, alice, 'a stock reply');

    assert.deepEqual([shown(bob), shown(alice)], [bodies, ['a stock reply']]);
    assert.equal(withCard[0], true);
    assert.ok(withCard.slice(1).includes(true) && withCard.includes(false));
  },
);

scenario('require: a contact without a card gets nothing but an invitation', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob')];
  setPolicy(alice, bob, 'require');
  for (const body of [marker, `/pqwrap ${marker}`]) {
    await assert.rejects(alice.send(bob, text(body)), { code: 'no_card' });
  }
  const withQuote = text('/pqwrap', { quote: { text: marker } });
  await assert.rejects(alice.send(bob, withQuote), { code: 'no_card' });
  assert.equal(bed.server.accepted, 0);
  const copies = await say(bed, alice, bob, '/pqwrap');

  assert.ok(copies.hasCardFor(bob));
  assert.deepEqual(
    [shown(bob), shown(bob.account.phone)],
    [[texts.invitation], [texts.invitation]],
  );
  assertNoLeak(bed);
});

scenario("a sync transcript follows its conversation's policy", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const carol = await bed.addUser('Carol');
  setPolicy(alice, bob, 'require');
  await say(bed, alice, bob, marker);
  await say(bed, alice, carol, 'nothing to hide');

  assert.deepEqual(shown(alice.account.phone), [texts.withheld, 'nothing to hide']);
  assertNoLeak(bed);
});

scenario('our own further device counts only once we accept it', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const laptop = await bed.link(alice.account, layered);
  await acquaint(bed, alice, laptop);
  assert.deepEqual((await say(bed, alice, bob, 'under auto')).formsTo(laptop), ['stock']);
  setPolicy(alice, bob, 'require');
  assert.deepEqual((await say(bed, alice, bob, marker)).formsTo(laptop), ['notice']);

  accept(alice, laptop);
  accept(laptop, alice);
  await acquaint(bed, alice, laptop);
  assert.deepEqual((await say(bed, alice, bob, marker)).formsTo(laptop), ['wrapped']);
  assert.deepEqual(shown(laptop), [marker]);
  assertNoLeak(bed);
});

scenario("one side's require binds the other for as long as it stands", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const phones = [alice.account.phone, bob.account.phone];
  setPolicy(alice, bob, 'require');
  await say(bed, alice, bob, marker);
  await bob.start(layered);
  const bound = await say(bed, bob, alice, text('yes', { quote: { text: marker } }));

  assert.deepEqual(bound.formsTo(alice, ...phones), ['wrapped', 'notice', 'notice']);
  assert.equal(contactOf(bob, alice).policy, 'auto');
  assert.equal(contactOf(bob, alice).peerRequires, true);

  setPolicy(alice, bob, 'auto');
  await say(bed, alice, bob, 'never mind');
  const free = await say(bed, bob, alice, 'fine');
  assert.deepEqual(free.formsTo(alice, ...phones), ['wrapped', 'stock', 'stock']);
  assertNoLeak(bed);
});

for (const opening of ['one has', 'both have'] as const) {
  scenario(
    `two users whose default is require get talking when ${opening} invited`,
    async (bed) => {
      const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob', layered)];
      for (const user of [alice, bob]) {
        withDevice(user, (device) => device.setDefaultPolicy('require'));
      }
      await assert.rejects(alice.send(bob, text(marker)), { code: 'no_card' });
      const invitations = [alice.send(bob, text('/pqwrap'))];
      if (opening === 'both have') invitations.push(bob.send(alice, text('/pqwrap')));
      await Promise.all(invitations);
      await bed.settle();
      clearInboxes(bed);
      await say(bed, alice, bob, `${marker} one`);
      await say(bed, bob, alice, `${marker} two`);
      await say(bed, alice, bob, `${marker} three`);

      assert.deepEqual(shown(bob), [`${marker} one`, `${marker} three`]);
      assert.deepEqual(shown(alice), [`${marker} two`]);
      assertNoLeak(bed);
    },
  );
}
