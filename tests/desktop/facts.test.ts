// What the layer is told when Desktop's internals are not as expected. `./run desktop` checks the
// answers against the real ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { desktopFacts } from '../../node/src/desktop/host/facts.ts';

/** The facts of a Desktop that gives this conversation for every address. */
function factsWith(attributes: object, methods: object = {}) {
  return desktopFacts({ ConversationController: { get: () => ({ attributes, ...methods }) } });
}

test('a window without the globals knows nothing', () => {
  const facts = desktopFacts({});
  for (const answer of [facts.self(), facts.person('bob'), facts.group('choir')]) {
    assert.equal(answer, undefined);
  }
});

test('a method that is gone costs only its own fact', () => {
  const facts = factsWith({ serviceId: 'bob', pni: 'PNI:bob' }, { getTitleNoDefault: () => 'Bob' });
  assert.deepEqual(facts.person('PNI:bob'), {
    account: 'bob',
    phoneIdentity: 'PNI:bob',
    name: 'Bob',
    accepted: undefined,
  });
});

test('a conversation that Desktop finds by another of its ids is not that of the address', () => {
  assert.equal(factsWith({ serviceId: 'bob' }).person('mallory'), undefined);
  assert.equal(factsWith({ groupId: 'choir', membersV2: [{ aci: 'bob' }] }).group('x'), undefined);
});

test('a list of members that is empty or unreadable excludes nobody', () => {
  const membersOf = (membersV2: unknown) =>
    factsWith({ groupId: 'choir', membersV2 }).group('choir')?.members;
  assert.deepEqual(membersOf([{ aci: 'bob' }]), ['bob']);
  for (const unusable of [undefined, [], [{ aci: 'bob' }, { uuid: 'carol' }], 'bob']) {
    assert.equal(membersOf(unusable), undefined);
  }
});
