// The other scenarios trust the testbed to act as Signal Desktop does. These hold it to that.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { longTextType, maxBodySize } from '../../testbed/client/client.ts';
import { maxContentSize } from '../../testbed/client/connection.ts';
import { dataMessageOf, text } from '../../testbed/content.ts';
import { recipientOf } from '../../testbed/desktop.ts';
import { lastShown, shown, textOfSize } from './support/content.ts';
import { scenario } from './support/scenario.ts';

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
  await assert.rejects(alice.send(bob, textOfSize('big', maxContentSize), { direct: true }), { code: 413 });
});

scenario('a stock client follows device lists, resends and resets', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice'), await bed.addUser('Bob')];
  const say = async (body: string) => {
    await alice.send(bob, text(body));
    await bed.settle();
  };
  await say('one');
  const laptop = await bed.link(bob.account);
  await say('two');
  await bed.unlink(laptop);
  const reinstalled = await bed.link(bob.account);
  await say('three');
  await bed.unlink(reinstalled);
  await bob.client.loseSessions(alice.aci);
  await say('four');
  await bob.client.resetSessions(recipientOf(alice.account));
  await say('five');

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
