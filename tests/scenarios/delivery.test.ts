// Signal's resets and resends, the offline queue, and crashes.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { fields } from '../../testbed/beneath.ts';
import { text } from '../../testbed/content.ts';
import { recipientOf } from '../../testbed/desktop.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { rewriting } from './support/attacker.ts';
import { lastShown, shown, unmark } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, everyKind, marker, markersRead } from './support/secrets.ts';
import { acquaintedPair, layered, say, setPolicy } from './support/users.ts';

async function crashOnArrival(desktop: Desktop): Promise<void> {
  const before = desktop.crossings.length;
  // It may die before it can report that it has started.
  await Promise.allSettled([
    desktop.start({ ...layered, ownProcess: true, crashBeforeCommit: true }),
  ]);
  assert.equal(await desktop.exited(), 'SIGKILL');
  assert.ok(desktop.crossings.length > before, 'it died before it had decrypted anything');
}

for (const policy of ['auto', 'require'] as const) {
  scenario(
    `${policy}: talk goes on, unmarked, after either side resets Signal's session`,
    async (bed) => {
      const [alice, bob] = await acquaintedPair(bed);
      setPolicy(alice, bob, policy);
      for (const [from, to] of [
        [alice, bob],
        [bob, alice],
      ] as const) {
        await from.client.resetSessions(recipientOf(to.account));
        assert.deepEqual((await say(bed, from, to, `${marker} one`)).formsTo(to), ['wrapped']);
        assert.deepEqual((await say(bed, to, from, `${marker} two`)).formsTo(from), ['wrapped']);
      }

      assert.deepEqual(shown(bob), [`${marker} one`, `${marker} two`]);
      assert.deepEqual(shown(alice), [`${marker} two`, `${marker} one`]);
      if (policy === 'require') assertNoLeak(bed);
    },
  );

  scenario(
    `${policy}: a message that Signal could not decrypt is resent, and shown once`,
    async (bed) => {
      const [alice, bob] = await acquaintedPair(bed);
      setPolicy(alice, bob, policy);
      await bob.client.loseSessions(alice.aci);
      await say(bed, alice, bob, marker);

      assert.equal(bob.undecryptable.length, 1);
      assert.deepEqual(shown(bob), [marker]);
      if (policy === 'require') assertNoLeak(bed);
    },
  );
}

scenario('require: no kind leaks when it is resent', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  setPolicy(alice, bob, 'require');
  const { kinds, secrets } = await everyKind(alice);
  await bob.client.loseSessions(alice.aci);
  await bob.stop();
  for (const content of Object.values(kinds)) await alice.send(bob, content);
  await bob.start(layered);
  await bed.settle();

  const count = Object.keys(kinds).length;
  assert.deepEqual([bob.undecryptable.length, markersRead(bob)], [count, count]);
  assertNoLeak(bed, secrets);
});

scenario('what was sent under require stays inside when it is resent under auto', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  setPolicy(alice, bob, 'require');
  await bob.client.loseSessions(alice.aci);
  await bob.stop();
  await alice.send(bob, text(marker));
  setPolicy(alice, bob, 'auto');
  await bob.start(layered);
  await bed.settle();

  assert.deepEqual(shown(bob), [marker]);
  assertNoLeak(bed);
});

scenario('frames that never open cause no loop of resends or receipts', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const damage = rewriting(fields.frame, (raw) => raw.with(-1, (raw.at(-1) ?? 0) ^ 1));
  alice.tamper = bob.tamper = damage;
  const before = bed.server.accepted;
  await say(bed, alice, bob, 'damaged');

  // Three copies of the message, and two of its receipt.
  assert.equal(bed.server.accepted - before, 5);
  assert.deepEqual([shown(bob), shown(alice)], [[texts.unreadable], []]);
  alice.tamper = bob.tamper = undefined;
  await say(bed, alice, bob, 'whole');
  assert.equal(shown(bob).at(-1), 'whole');
});

scenario('messages that wait for an offline device, or cross, all arrive in order', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const bodies = Array.from({ length: 40 }, (_, index) => `number ${index}`);
  await bob.stop();
  for (const body of bodies) await alice.send(bob, text(body));
  await alice.stop();
  await bob.start(layered);
  for (const body of bodies) await bob.send(alice, text(body));
  await alice.start(layered);
  await bed.settle();

  assert.deepEqual([shown(bob), shown(alice)], [bodies, bodies]);
});

scenario(
  'a client killed between decrypting and committing shows the message once',
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const earlier = shown({ inbox: await bob.client.history() });
    await bob.stop();
    await alice.send(bob, text('through two crashes'));
    await crashOnArrival(bob);
    await crashOnArrival(bob);
    assert.deepEqual(shown(bob), []);

    await bob.start(layered);
    await say(bed, alice, bob, 'the next one');
    await bob.start(layered);
    await bed.settle();
    const history = shown({ inbox: await bob.client.history() });
    assert.deepEqual(history, [...earlier, 'through two crashes', 'the next one']);
    assert.deepEqual(bob.undecryptable, []);
  },
);

scenario('a crash during the handshake loses no message', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob', layered)];
  await say(bed, alice, bob, 'hello');
  await bob.stop();
  await alice.send(bob, text('the first wrapped one'));
  await crashOnArrival(bob);
  await bob.start(layered);
  await bed.settle();

  assert.deepEqual(shown(bob), ['hello', 'the first wrapped one']);
});

scenario('a crash neither loses a first message nor takes away its mark', async (bed) => {
  const alice = await bed.addUser('Alice', layered);
  const bob = await bed.addUser('Bob', { ...layered, receipts: false });
  await say(bed, alice, bob, 'hello');
  // Under auto, a contact's very first frame needs no mark.
  setPolicy(alice, bob, 'require');
  await alice.stop();
  await bob.send(alice, text('step 1'));
  await crashOnArrival(alice);
  await alice.start(layered);
  await bed.settle();

  assert.deepEqual(shown(alice), [`${texts.unconfirmed}\nstep 1`]);
});

scenario("a crash does not take away a new key's mark", async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const laptop = await bed.link(bob.account, layered);
  // Receipts complete the handshake, so this text is the first under the key, and is protected.
  await say(bed, alice, bob, 'one');
  await say(bed, alice, bob, 'two');
  await alice.stop();
  await laptop.send(alice, text('my new laptop'));
  await crashOnArrival(alice);
  await alice.start(layered);
  await bed.settle();

  assert.equal(unmark(lastShown(alice).body), 'my new laptop');
  assert.ok(lastShown(alice).body?.includes(texts.newKey));
});
