// The command and a running client share one home.
import assert from 'node:assert/strict';
import { texts } from 'pqwrap/signal';
import { text } from '../../testbed/content.ts';
import { cardFile, command } from './support/command.ts';
import { shown } from './support/content.ts';
import { scenario } from './support/scenario.ts';
import { assertNoLeak, marker } from './support/secrets.ts';
import { acquaint, acquaintedPair, contactOf, layered, say } from './support/users.ts';

scenario('a policy set with the command takes effect in a running client', async (bed) => {
  const alice = await bed.addUser('Alice', { ...layered, ownProcess: true });
  const [bob, carol] = [await bed.addUser('Bob', layered), await bed.addUser('Carol')];
  await acquaint(bed, alice, bob);
  await command(alice, 'policy', 'Bob', 'require');
  await say(bed, alice, bob, marker);
  await command(alice, 'policy', 'Bob', 'auto');
  await say(bed, alice, bob, 'open again');
  await command(alice, 'policy', '--default', 'require');

  await assert.rejects(alice.send(carol, text(marker)), { code: 'no_card' });
  assert.deepEqual(shown(bob), [marker, 'open again']);
  assert.deepEqual(shown(bob.account.phone), [texts.withheld, 'open again']);
  assertNoLeak(bed);
});

scenario('people and groups are known by name, and copies are counted', async (bed) => {
  const [alice, bob] = await acquaintedPair(bed);
  const group = await bed.createGroup([alice.account, bob.account]);
  await say(bed, alice, group, 'in the group');
  await command(alice, 'rename', 'Bob', 'Robert');
  await command(alice, 'rename', contactOf(alice, group).name, 'Book club');
  const before = contactOf(alice, bob).copies;
  await say(bed, alice, bob, 'one');
  await command(alice, 'policy', 'Robert', 'require');
  await command(alice, 'policy', 'Book club', 'require');
  await say(bed, alice, bob, marker);
  await say(bed, alice, group, marker);

  const { wrapped, stock } = before;
  const { copies, lastMessage } = contactOf(alice, bob);
  assert.deepEqual(copies, { wrapped: wrapped + 2, stock: stock + 2, withheld: 2 });
  assert.ok(lastMessage);
  assert.deepEqual(contactOf(alice, group).members, ['Robert']);
  assert.match(await command(alice, 'contacts'), /Book club[^]*Robert/);
  assert.match(await command(alice, 'status', 'Robert'), /require[^]*withheld/);
  assertNoLeak(bed);
});

scenario('a card that was added and verified by hand keeps its trust over Signal', async (bed) => {
  const [alice, bob] = [await bed.addUser('Alice', layered), await bed.addUser('Bob', layered)];
  await command(alice, 'add', 'My brother', await cardFile(bob));
  await command(alice, 'verify', 'My brother', '--yes');
  await acquaint(bed, alice, bob);

  const { name, devices } = contactOf(alice, bob);
  assert.deepEqual([name, devices.map(({ trust }) => trust)], ['My brother', ['verified']]);
  assert.deepEqual((await say(bed, alice, bob, 'hello brother')).formsTo(bob), ['wrapped']);
  assert.deepEqual(shown(bob), ['hello brother']);
});
