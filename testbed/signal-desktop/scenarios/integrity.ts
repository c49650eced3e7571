// Nothing unprotected changes a protected message.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';

import type { Content, DataMessage } from '../../content.ts';
import type { Pair, Scenario } from './cast.ts';
import { answerBackfill, deliver } from './steps.ts';

/** The attacker sends in Bob's name, by sender key, for a group that does not exist. */
function forge({ alice, bob }: Pair, build: (base: DataMessage) => Content): Promise<void> {
  const timestamp = Date.now();
  const groupV2 = { masterKey: randomBytes(32), revision: 0 };
  const content = build({ timestamp: BigInt(timestamp), groupV2 });
  return bob.account.send(alice.device, content, { timestamp, bySenderKey: true });
}

const deletion: Scenario = {
  name: 'forged-deletion',
  claim: 'a deletion by sender key, for a made-up group, leaves a protected message alone',
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    const target = await deliver(bob, alice, cast.secret());
    await forge({ alice, bob }, (base) => ({
      content: { dataMessage: { ...base, delete: { targetSentTimestamp: BigInt(target) } } },
    }));
    await cast.stage.settle();
    assert.ok(!(await alice.shown(target)).deletedForEveryone, 'the message was deleted');
  },
};

const edit: Scenario = {
  name: 'forged-edit',
  claim: 'nor does such an edit change one, though it comes before its target',
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    // Desktop drops an edit that has its target's own timestamp.
    const target = Date.now() - 1000;
    await forge({ alice, bob }, (base) => {
      const dataMessage = { ...base, body: 'forged' };
      return { content: { editMessage: { targetSentTimestamp: BigInt(target), dataMessage } } };
    });
    await cast.stage.settle();
    const secret = cast.secret();
    await bob.write(alice.aci, secret, { timestamp: target });
    await alice.shown(target);
    await cast.stage.settle();
    assert.equal((await alice.shown(target)).body, secret);
  },
};

const backfill: Scenario = {
  name: 'forged-backfill',
  claim: "a backfill answer in our phone's name adds no attachment to a protected message",
  async run(cast) {
    const { alice, bob } = await cast.pairUnderRequire();
    const target = await deliver(bob, alice, cast.secret());
    await answerBackfill(alice, bob.account, target);
    await cast.stage.settle();
    assert.deepEqual((await alice.shown(target)).attachments ?? [], []);
  },
};

export const integrity = [deletion, edit, backfill];
