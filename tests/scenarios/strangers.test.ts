// A stranger affects only the conversation with that stranger.
import assert from 'node:assert/strict';
import { inspect } from 'pqwrap';
import { texts } from 'pqwrap/signal';
import { fields } from '../../testbed/beneath.ts';
import { decodePadded, text } from '../../testbed/content.ts';
import { recipientOf } from '../../testbed/desktop.ts';
import type { Desktop } from '../../testbed/desktop.ts';
import { sameAddress } from '../../testbed/libsignal.ts';
import { pqwrap, withDevice } from '../../testbed/pqwrap-layer.ts';
import { fieldValue } from '../../testbed/protobuf.ts';
import type { Testbed } from '../../testbed/testbed.ts';
import { cardFile, command } from './support/command.ts';
import { shown } from './support/content.ts';
import { demandersIn, override } from './support/demands.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, marker } from './support/secrets.ts';
import {
  assertUnbound,
  cardOf,
  demandByReceipts,
  demandInGroup,
  impostorCalled,
  strangerTo,
  withCard,
} from './support/situations.ts';
import {
  acquaint,
  acquaintedPair,
  contactOf,
  layered,
  say,
  setPolicy,
  verify,
} from './support/users.ts';
import { deliver, reachesPhones, write } from './support/window.ts';

const demands = {
  receipts: demandByReceipts,
  text: async (bed: Testbed, mallory: Desktop, alice: Desktop) => {
    setPolicy(mallory, alice, 'require');
    await deliver(bed, mallory, alice, 'from now on');
  },
  'a sealed frame': async (bed: Testbed, mallory: Desktop, alice: Desktop) => {
    await mallory.start({ layer: pqwrap({ mode: 'seal' }) });
    await demandByReceipts(bed, mallory, alice);
  },
  'a made-up group': async (bed: Testbed, mallory: Desktop, alice: Desktop) => {
    const members = [recipientOf(alice.account)];
    await demandInGroup(bed, mallory, { ...(await bed.createGroup([])), members });
  },
  'a notice': async (bed: Testbed, mallory: Desktop, alice: Desktop) => {
    await mallory.start();
    await deliver(bed, mallory, alice, texts.withheld);
  },
};

for (const [means, demand] of Object.entries(demands)) {
  scenario(
    `a stranger who demands require by ${means} stops no story or transcript`,
    async (bed) => {
      const [alice, bob] = await acquaintedPair(bed);
      await demand(bed, await strangerTo(bed, alice), alice);

      await assertUnbound(bed, alice, bob);
    },
  );
}

scenario("a stranger's require binds the user's answer to that stranger", async (bed) => {
  const [alice] = await acquaintedPair(bed);
  const mallory = await strangerTo(bed, alice);
  setPolicy(mallory, alice, 'require');
  await deliver(bed, mallory, alice, marker);
  await deliver(bed, alice, mallory, text('pardon?', { quote: { text: marker } }));

  assertNoLeak(bed);
  assert.deepEqual(demandersIn(alice, mallory), [mallory.aci]);
});

scenario("a stranger who claims a friend's number does not bind the chat with it", async (bed) => {
  const [alice] = await acquaintedPair(bed);
  const carol = await bed.addUser('Carol', { stranger: true });
  await deliver(bed, alice, carol, 'before', { byNumber: true });
  const mallory = await strangerTo(bed, alice);
  setPolicy(mallory, alice, 'require');
  const pni = carol.account.phone.primary.device.checkedPniRawUuid;
  const pniSignatureMessage = { pni, signature: new Uint8Array(64) };
  await deliver(bed, mallory, alice, { ...text('it is me'), pniSignatureMessage });
  await deliver(bed, alice, carol, 'after', { byNumber: true });

  assert.deepEqual(shown(carol), ['before', 'after']);
});

async function groupWithLinkHolder(bed: Testbed) {
  const [alice, bob] = await acquaintedPair(bed);
  const group = await bed.createGroup([alice.account, bob.account]);
  await deliver(bed, alice, group, 'welcome');
  const mallory = await strangerTo(bed, alice);
  const demand = () =>
    demandInGroup(bed, mallory, { ...group, members: [recipientOf(alice.account)] });
  await demand();
  return { alice, bob, group, mallory, demand };
}

scenario(
  "someone who has only a group's invite link does not bind it",
  async (bed) => {
    const { alice, group } = await groupWithLinkHolder(bed);

    assert.ok(await reachesPhones(bed, alice, group));
    assert.equal(contactOf(alice, group).peerRequires, false);
  },
  { facts: true },
);

scenario(
  'where the host cannot tell who belongs, the outsider is named and can be overridden',
  async (bed) => {
    const { alice, group, mallory, demand } = await groupWithLinkHolder(bed);
    assert.deepEqual(demandersIn(alice, group), [mallory.aci]);
    override(alice, group, mallory);
    await demand();

    assert.ok(await reachesPhones(bed, alice, group));
  },
  { facts: false },
);

scenario(
  "an override outlasts new demands, a restart and a new key, and is one member's",
  async (bed) => {
    const [alice, bob] = await acquaintedPair(bed);
    const carol = await bed.addUser('Carol', layered);
    await acquaint(bed, alice, carol);
    const group = await bed.createGroup([alice, bob, carol].map(({ account }) => account));
    await demandInGroup(bed, bob, group);
    assert.deepEqual(demandersIn(alice, group), [bob.aci]);
    assert.equal(await reachesPhones(bed, alice, group), false);

    override(alice, group, bob);
    await alice.start(layered);
    setPolicy(bob, group, 'auto');
    await deliver(bed, bob, group, 'never mind');
    await demandInGroup(bed, bob, group);
    const laptop = await bed.link(bob.account, layered);
    await acquaint(bed, laptop, alice);
    await demandInGroup(bed, laptop, group);
    assert.ok(await reachesPhones(bed, alice, group));

    override(alice, group, bob, false);
    assert.equal(await reachesPhones(bed, alice, group), false);
    override(alice, group, bob);
    await demandInGroup(bed, carol, group);
    assert.equal(await reachesPhones(bed, alice, group), false);
  },
);

scenario("a stranger's card takes no name from a friend who comes later", async (bed) => {
  const alice = await bed.addUser('Alice', layered);
  await impostorCalled(bed, 'Bob', alice);
  const bob = await bed.addUser('Bob', layered);
  await acquaint(bed, alice, bob);
  await command(alice, 'policy', 'Bob', 'require');
  await write(bed, alice, bob, marker);

  assertNoLeak(bed);
});

/** All that a device has been sent by another, as far as it can tell one copy from the next. */
function observedBy({ crossings }: Desktop, sender: Desktop) {
  return crossings
    .filter(({ direction, peer }) => direction === 'in' && sameAddress(peer, sender))
    .map(({ beneath }) => {
      const outside = decodePadded(beneath);
      const frames = [fields.frame, fields.handshake].flatMap(
        (each) => fieldValue(outside, each) ?? [],
      );
      return {
        shape: { size: beneath.length, added: outside.$unknown.map(({ length }) => length) },
        sessions: frames.flatMap((frame) =>
          inspect(frame).recipients.flatMap(({ session }) => session ?? []),
        ),
      };
    });
}

/** Each makes Bob known to Alice, and returns the sessions between them that a wiretap can name. */
const acquaintances = {
  'over Signal': async (bed: Testbed, alice: Desktop, bob: Desktop) => {
    await acquaint(bed, alice, bob);
    verify(alice, bob);
    return observedBy(bob, alice).flatMap(({ sessions }) => sessions);
  },
  'by pasted messages': async (_: Testbed, alice: Desktop, bob: Desktop) => {
    await command(alice, 'add', 'Bob', await cardFile(bob));
    await command(bob, 'add', 'Alice', await cardFile(alice));
    const paste = (from: Desktop, to: Desktop) => {
      const message = withDevice(from, (device) => device.wrap(to.account.name, Buffer.from('hi')));
      withDevice(to, (device) => device.open(message));
      return inspect(message).recipients.flatMap(({ session }) => session ?? []);
    };
    return [...paste(alice, bob), ...paste(bob, alice), ...paste(alice, bob)];
  },
};

for (const [how, meet] of Object.entries(acquaintances)) {
  scenario(
    `a stranger who shows Bob's card does not learn that we know him ${how}`,
    async (bed) => {
      const alice = await bed.addUser('Alice', layered);
      const [bob, unknown] = [await bed.addUser('Bob', layered), await bed.addUser('Dan', layered)];
      await say(bed, bob, unknown, 'this brings out both cards');
      const ours = await meet(bed, alice, bob);
      assert.notDeepEqual(ours, []);

      const probe = async (subject: Desktop) => {
        const stranger = await bed.addUser('Mallory', { stranger: true });
        // The user accepts the request, and so sends receipts, but writes nothing.
        await bed.tell(alice.account, { people: [{ account: stranger.aci, accepted: true }] });
        for (const body of ['hello', 'again'])
          await say(bed, stranger, alice, withCard(text(body), cardOf(subject)));
        return observedBy(stranger, alice);
      };
      const [known, control] = [await probe(bob), await probe(unknown)];

      assert.equal(known.length, 2);
      assert.deepEqual(
        known.map(({ shape }) => shape),
        control.map(({ shape }) => shape),
      );
      assert.deepEqual(
        known.flatMap(({ sessions }) => sessions).filter((id) => ours.includes(id)),
        [],
      );
      await acquaint(bed, alice, bob);
      await deliver(bed, bob, alice, 'still me');
      assert.deepEqual(shown(alice), ['still me']);
    },
  );
}
