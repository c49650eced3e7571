// The other scenarios trust the testbed to act as Signal Desktop does. These hold it to that.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { longTextType, maxBodySize } from '../../testbed/client/client.ts';
import { maxContentSize } from '../../testbed/client/connection.ts';
import { dataMessageOf, deletion, edit, text } from '../../testbed/content.ts';
import { recipientOf } from '../../testbed/desktop.ts';
import { lastShown, shown, textOfSize } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { say } from './support/users.ts';
import { chat, deliver, write } from './support/window.ts';

function failing(attempts: number) {
  return {
    layer: { module: import.meta.resolve('./support/failing-layer.ts'), options: attempts },
    retries: true,
  };
}

scenario('a stock text reaches every device of both accounts', async (bed) => {
  const alice = await bed.addUser('Alice');
  const laptop = await bed.link(alice.account);
  const bob = await bed.addUser('Bob');
  const first = await alice.send(bob, text('sealed'));
  await alice.send(bob, text('identified'), { sealed: false });
  await bed.settle();

  for (const device of [bob, bob.account.phone, laptop, alice.account.phone]) {
    assert.deepEqual(shown(device), ['sealed', 'identified']);
  }
  assert.deepEqual(
    bob.inbox.map(({ sealed }) => sealed),
    [true, false],
  );
  assert.deepEqual(alice.inbox[0]?.content.content?.receiptMessage?.timestamp, [BigInt(first)]);
  assert.equal(alice.crossings.filter(({ direction }) => direction === 'out').length, 8);
  for (const { above, beneath } of alice.crossings) {
    assert.deepEqual(above, beneath);
    assert.equal(beneath.length % 80, 79);
  }
});

scenario('a stock client sends long text and files as attachments', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice'), await bed.addUser('Bob')];
  const [long, file] = ['€'.repeat(maxBodySize), randomBytes(5000)];
  const pointer = await alice.client.upload(file, 'image/png');
  await alice.send(bob, text(long, { attachments: [pointer] }));
  await bed.settle();

  const { body, attachments } = lastShown(bob);
  assert.equal(body, long.slice(0, Math.floor(maxBodySize / 3)));
  assert.equal(attachments[0]?.contentType, longTextType);
  const downloads = await Promise.all(attachments.map((each) => bob.client.download(each)));
  assert.deepEqual(downloads, [Buffer.from(long), file]);
  assert.deepEqual((await alice.client.upload(file, 'image/png')).key, pointer.key);
  await assert.rejects(alice.send(bob, textOfSize('big', maxContentSize), { direct: true }), {
    code: 413,
  });
});

scenario('a stock client follows device lists, resends and resets', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice'), await bed.addUser('Bob')];
  await say(bed, alice, bob, 'one');
  const laptop = await bed.link(bob.account);
  await say(bed, alice, bob, 'two');
  await bed.unlink(laptop);
  const reinstalled = await bed.link(bob.account);
  await say(bed, alice, bob, 'three');
  await bed.unlink(reinstalled);
  await bob.client.loseSessions(alice.aci);
  await say(bed, alice, bob, 'four');
  await bob.client.resetSessions(recipientOf(alice.account));
  await say(bed, alice, bob, 'five');

  assert.deepEqual(shown(bob), ['one', 'two', 'three', 'four', 'five']);
  assert.deepEqual([shown(laptop), shown(reinstalled)], [['two'], ['three']]);
  assert.equal(bob.undecryptable.length, 1);
});

scenario('a stock client uses sender keys, and repairs a lost one', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice'), await bed.addUser('Bob')];
  const carol = await bed.addUser('Carol');
  const group = await bed.createGroup([alice.account, bob.account, carol.account]);
  for (const body of ['one', 'two', 'three']) {
    if (body === 'two') await bob.client.loseSessions(alice.aci);
    assert.equal((await alice.client.sendToGroup(group, text(body))).senderKey, true);
    await bed.settle();
  }

  for (const device of [bob, carol, carol.account.phone, alice.account.phone]) {
    assert.deepEqual(shown(device), ['one', 'two', 'three']);
  }
  assert.deepEqual(
    bob.inbox.filter(({ content }) => dataMessageOf(content)).map(({ senderKey }) => senderKey),
    [true, false, true],
  );
});

scenario('a send that throws holds up its conversation alone, across a restart', async (bed) => {
  const alice = await bed.addUser('Alice', failing(Infinity));
  const [bob, carol] = [await bed.addUser('Bob'), await bed.addUser('Carol')];
  for (const body of ['fail 500', 'next'])
    assert.equal((await write(bed, alice, bob, body)).status, 'pending');
  await deliver(bed, alice, carol, 'elsewhere');
  assert.deepEqual([shown(bob), shown(carol)], [[], ['elsewhere']]);

  await alice.start();
  await bed.settle();
  assert.deepEqual(shown(bob), ['fail 500', 'next']);
});

scenario('508 fails a send at once, and a retry by hand keeps its timestamp', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', failing(1)), await bed.addUser('Bob')];
  const { status, timestamp } = await write(bed, alice, bob, 'fail 508');
  await deliver(bed, alice, bob, 'next');
  assert.deepEqual([status, shown(bob)], ['failed', ['next']]);

  await alice.client.retry(timestamp);
  await bed.settle();
  assert.equal(bob.inbox.at(-1)?.timestamp, timestamp);
  assert.deepEqual(await chat(bob, alice), ['fail 508', 'next']);
});

scenario('only a sealed message in an accepted conversation gets a receipt', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice'), await bed.addUser('Bob', { stranger: true })];
  const receipts = () =>
    alice.inbox.flatMap(({ content }) => content.content?.receiptMessage?.timestamp ?? []);
  await deliver(bed, alice, bob, 'a request');
  await deliver(bed, bob, alice, 'accepted');
  await deliver(bed, alice, bob, 'not sealed', { sealed: false });
  const { timestamp } = await deliver(bed, alice, bob, 'sealed');
  await bed.tell(bob.account, { people: [{ account: alice.aci, blocked: true }] });
  await deliver(bed, alice, bob, 'blocked');

  assert.deepEqual(receipts(), [BigInt(timestamp)]);
  assert.deepEqual(await chat(bob, alice), ['a request', 'accepted', 'not sealed', 'sealed']);
});

scenario('a chat with a number moves to the account on a true signature alone', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice'), await bed.addUser('Bob', { stranger: true })];
  const mallory = await bed.addUser('Mallory');
  await deliver(bed, alice, bob, 'one', { byNumber: true });
  const pni = bob.account.phone.primary.device.checkedPniRawUuid;
  await say(bed, mallory, alice, {
    ...text('me'),
    pniSignatureMessage: { pni, signature: new Uint8Array(64) },
  });
  await deliver(bed, alice, bob, 'two', { byNumber: true });
  await deliver(bed, bob, alice, 'three');
  await deliver(bed, alice, bob, 'four', { byNumber: true });

  const addressed = bob.inbox.filter(({ content }) => dataMessageOf(content)).map(({ to }) => to);
  assert.deepEqual(addressed, [bob.account.pni, bob.account.pni, bob.aci]);
  assert.deepEqual(await chat(alice, bob), ['one', 'two', 'three', 'four']);
});

scenario('a new device gets the lowest free id, and a new registration id', async (bed) => {
  const [alice, first] = [await bed.addUser('Alice'), await bed.addUser('Bob')];
  const second = await bed.link(first.account);
  await deliver(bed, alice, first, 'one');
  await bed.unlink(first);
  const third = await bed.link(first.account);
  await deliver(bed, alice, third, 'two');

  assert.deepEqual(
    [first, second, third].map(({ deviceId }) => deviceId),
    [2, 3, 2],
  );
  // The server named the device as stale, so nothing was sent in the old session.
  assert.deepEqual(
    [shown(second), shown(third), third.undecryptable],
    [['one', 'two'], ['two'], []],
  );
});

scenario(
  'edits and deletions find their target by author and time, and wait for it',
  async (bed) => {
    const [alice, bob] = [await bed.addUser('Alice'), await bed.addUser('Bob')];
    const carol = await bed.addUser('Carol');
    const unknown = { ...(await bed.createGroup([])), members: [recipientOf(alice.account)] };
    const one = await deliver(bed, bob, alice, 'one');
    const two = await deliver(bed, bob, alice, 'two');
    const late = two.timestamp + 60_000;
    await deliver(bed, carol, alice, edit(one.timestamp, 'not hers'));
    for (const content of [text('dropped'), deletion(two.timestamp), edit(late, 'three')]) {
      await deliver(bed, bob, unknown, content);
    }
    await deliver(bed, bob, alice, 'tree', { timestamp: late });

    assert.deepEqual(
      [await chat(alice, bob), await chat(alice, unknown)],
      [['one', '', 'three'], []],
    );
  },
);
