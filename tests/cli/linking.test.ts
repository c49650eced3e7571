// A new computer and a lost one. Carol's home stands for Alice's laptop, and Eve's for a thief's.
import assert from 'node:assert/strict';
import { test, type TestContext } from 'node:test';
import { stripVTControlCharacters as plain } from 'node:util';
import { release1 } from '../support/release-1.0.ts';
import { Place, refusal } from './place.ts';

const patience = { timeout: 120_000 };
const numberIn = (text: string) => /(\d{5} ){11}\d{5}/.exec(text)?.[0];

/** Alice and Bob have verified each other, and Alice has made an identity on her laptop. */
function withLaptop(t: TestContext) {
  const place = Place.talking(t);
  place.must('alice verify bob --yes; bob verify alice --yes');
  return { place, desktop: place.fingerprint('alice'), laptop: place.person('carol', 'Laptop') };
}

/** The same, once Bob and the laptop have a session. */
function linked(t: TestContext) {
  const made = withLaptop(t);
  made.place.must(`alice link --yes carol.card | carol link --yes
    echo 4 | alice wrap -r bob | bob open; echo 5 | bob wrap -r alice | carol open
    echo 6 | carol wrap -r bob | bob open`);
  return made;
}

test('a laptop is linked, is verified both ways, and retires the first device', (t) => {
  const { place, desktop, laptop } = withLaptop(t);
  const made = place.run('alice link --yes -o bundle carol.card');
  const taken = place.run('carol link --yes bundle');
  assert.match(taken.stderr, new RegExp(`linked to ${desktop}`));
  assert.ok(numberIn(made.stderr));
  assert.equal(numberIn(taken.stderr), numberIn(made.stderr));
  assert.match(place.must('alice status'), /linked device: .*"Laptop"\nnot heard yet: bob/);

  place.expect('echo new | alice wrap -r bob | bob open --verified', {
    stdout: 'new\n',
    stderr: new RegExp(`\\(verified\\)\npqwrap: ${desktop} .* vouches for the device ${laptop}`),
  });
  place.expect('echo again | alice wrap -r bob | bob open', {
    stdout: 'again\n',
    stderr: 'pqwrap: from alice (verified)\n',
  });
  assert.match(place.must('bob contacts'), new RegExp(`vouched for: ${laptop}, by ${desktop}`));
  const both = 'echo both | bob wrap --verified -r alice > m; alice open m; carol open m';
  assert.equal(place.must(both), 'both\nboth\n');
  assert.doesNotMatch(place.must('alice status'), /not heard/);
  place.must(`echo 1 | carol wrap -r bob | bob open --verified
    echo 2 | bob wrap -r alice | carol open --verified`);

  place.must(`carol retire --yes ${desktop}`);
  assert.match(place.must('carol status'), /retired device: .*\nnot heard yet: bob/);
  assert.match(place.run('echo lost | carol wrap -r bob | bob open').stderr, /has retired/);
  for (const command of ['wrap', 'seal']) {
    place.must(`echo secret | bob ${command} -r alice > m`);
    assert.equal(place.run('alice open m').status, 1);
    assert.equal(place.must('carol open m'), 'secret\n');
  }
  assert.doesNotMatch(place.must('carol status'), /not heard/);
  place.must('echo thief | alice wrap -r bob > m');
  place.expect('bob open --from alice m', refusal(4, /retired/));
  place.expect('bob open m', { stdout: 'thief\n', stderr: /\(changed\): this key was retired/ });
  place.expect('bob add alice alice.card', refusal(4, /retired/));
});

test('nothing is linked or retired without a yes, or from a bad bundle', (t) => {
  const { place, desktop } = withLaptop(t);
  place.person('eve', 'Eve');
  place.expect('alice link -o bundle carol.card', { status: 2, stderr: /link number[^]*--yes/ });
  place.expect(`alice retire ${desktop}`, refusal(2, /--yes/));
  place.expect(`alice retire --yes ${place.fingerprint('bob')}`, refusal(2, /none of your own/));
  place.expect('alice link --yes alice.card', refusal(2, /linked to itself/));
  assert.doesNotMatch(place.must('alice status'), /linked device|retired/);

  place.must('alice link --yes -o bundle carol.card');
  const changed = Buffer.from(place.read('bundle'));
  changed[2000] = (changed[2000] ?? 0) ^ 1;
  place.write('changed', changed);
  place.expect('carol link bundle', { status: 2, stderr: /link number[^]*--yes/ });
  place.expect('carol link --yes changed', refusal(1, /was changed/));
  place.expect('head -c 3000 bundle | carol link --yes', refusal(1, /cut off/));
  place.expect('eve link --yes bundle', refusal(1, /another device/));
  place.expect('carol open bundle', refusal(1, /link bundle/, /pqwrap link/));
  place.expect('carol add alice bundle', refusal(1, /link bundle/, /pqwrap link/));
  place.expect('carol contacts --names; eve contacts --names');
});

test('a bundle survives a chat, and its number is in the JSON', (t) => {
  const { place } = withLaptop(t);
  const made = place.json('alice --json link --yes -a -o bundle carol.card');
  place.must(`(cat carol.card; echo 'here you are'; sed 's/^/> /; s/$/\\r/' bundle) > chat`);
  const taken = place.json('carol --json link --yes chat');
  assert.equal(taken.number, made.number);
  assert.equal(place.must('carol contacts --names'), 'bob\n');
  assert.match(place.must('alice --json status'), /"unheard":\[\{"contact":"bob"/);
});

test('on a terminal each step asks, and a no changes nothing', patience, async (t) => {
  const { place, laptop } = withLaptop(t);
  const answer = async (script: string, keys: string, status = 0) => {
    const terminal = place.terminal(script);
    await terminal.answer('[y/N]', keys);
    return plain(await terminal.end(status));
  };
  await answer('alice link -o bundle carol.card', 'n\n', 4);
  assert.doesNotMatch(place.must('ls; alice status'), /bundle|linked device/);
  const number = numberIn(await answer('alice link -o bundle < carol.card', 'y\n'));
  await answer('carol link bundle', '\n', 4);
  assert.equal(place.must('carol contacts --names'), '');
  assert.equal(numberIn(await answer('carol link < bundle', 'y\n')), number);
  await answer(`alice retire ${laptop}`, 'n\n', 4);
  assert.doesNotMatch(place.must('alice status'), /retired device/);
  await answer(`alice retire ${laptop}`, 'y\n');
  assert.match(place.must('alice status'), /retired device/);
});

test('conflicting retirements stop sending until a number is compared', (t) => {
  const { place, desktop, laptop } = linked(t);
  place.must(`alice retire --yes ${laptop}; carol retire --yes ${desktop}
    echo thief | alice wrap -r bob | bob open`);
  assert.match(place.run('echo owner | carol wrap -r bob | bob open').stderr, /contradict/);
  for (const command of ['wrap', 'seal']) {
    place.expect(`echo secret | bob ${command} -r alice`, refusal(4, /contradict/, /verify/));
  }
  assert.match(place.must('bob status'), /warning: .*pqwrap verify alice/);
  place.must(`bob verify alice --device ${laptop} --yes; echo secret | bob wrap -r alice > m`);
  assert.equal(place.run('alice open m').status, 1);
  assert.equal(place.must('carol open --verified m'), 'secret\n');
});

test('a key that a thief retired before its card came can be removed and added', (t) => {
  const { place, laptop } = withLaptop(t);
  place.must(`alice link --yes carol.card | carol link --yes; alice retire --yes ${laptop}
    echo thief | alice wrap -r bob | bob open`);
  place.expect('bob add alice carol.card', refusal(4, /retired/, /remove it from the contact/));
  place.expect(`bob remove alice --device ${laptop}`, { stderr: /removed the retired key/ });
  place.must('bob add --replace alice carol.card');
  assert.equal(place.must('echo back | bob wrap -r alice | carol open'), 'back\n');
});

test('a retirement that comes under another name is shown until the user acts', (t) => {
  const { place, desktop } = withLaptop(t);
  place.must(`alice link --yes carol.card | carol link --yes; bob add laptop carol.card
    echo 1 | bob wrap -r laptop | carol open; carol retire --yes ${desktop}`);
  const advice = new RegExp(`is retired; .* pqwrap remove alice --device ${desktop}`);
  assert.match(place.run('echo 2 | carol wrap -r bob | bob open').stderr, advice);
  assert.match(place.must('bob status'), advice);
  place.must(`bob remove alice --device ${desktop}`);
  assert.doesNotMatch(place.must('bob status'), advice);
});

test('comparing the number of a device that was vouched for is recorded', patience, async (t) => {
  const { place, desktop, laptop } = linked(t);
  const terminal = place.terminal(`bob verify alice --device ${laptop}`);
  await terminal.answer('[y/N]', 'y\n');
  await terminal.end();
  place.must(`bob remove alice --device ${desktop}`);
  assert.equal(place.must('echo 7 | carol wrap -r bob | bob open --verified'), '7\n');
});

test('adding a card to a contact who has one is never silent', patience, async (t) => {
  const { place, desktop } = withLaptop(t);
  const devices = () => place.must('bob contacts alice').match(/(?<=device: .*")\w+(?=")/g);
  place.expect('bob add alice carol.card', { stderr: new RegExp(`${desktop} .* still reads`) });
  place.expect('bob add alice carol.card', { stderr: /^pqwrap: pinned [^\n]*\n$/ });
  place.person('eve', 'Third');
  assert.match(place.run('bob --json add alice eve.card').stderr, /^\{"still_reads":\[\{/);
  place.expect('bob add --replace alice carol.card', { stderr: /replaces .*"Alice"[^]*"Third"/ });
  assert.deepEqual(devices(), ['Laptop']);

  for (const [card, keys, left] of [
    ['alice', 'n\n', ['Laptop', 'Alice']],
    ['eve', 'y\n', ['Third']],
  ] as const) {
    const terminal = place.terminal(`bob add alice ${card}.card`);
    await terminal.answer('[y/N]', keys);
    await terminal.end();
    assert.deepEqual(devices(), left);
  }
});

test('wrap --verified refuses a contact with any other device', (t) => {
  const { place, laptop } = withLaptop(t);
  place.must('echo 1 | bob wrap --verified -r alice > /dev/null; bob add alice carol.card');
  place.expect('echo 2 | bob wrap --verified -r alice -o m', refusal(4, new RegExp(laptop)));
});

test('a key that waits is mentioned in a script, and in JSON', (t) => {
  const place = Place.pair(t);
  const waiting = place.person('eve', 'Alice');
  assert.equal(place.run('bob add alice eve.card').status, 4);
  for (const command of ['wrap', 'seal']) {
    const send = `${command} -r alice /dev/null > /dev/null`;
    place.expect(`bob ${send}`, { stderr: new RegExp(`claims to be alice.*accept ${waiting}`) });
    place.expect(`bob --json ${send}`, { stderr: new RegExp(`^\\{"waiting":.*${waiting}.*\n$`) });
  }
});

test('release 1.0 ignores the statements, and sees a stranger', { skip: release1.skip }, (t) => {
  const place = new Place(t);
  const old = `${release1.command} --home homes/old`;
  const desktop = place.person('alice', 'Alice');
  place.person('carol', 'Laptop');
  place.must(`${old} init --no-passphrase --name Old; ${old} card | alice add old
    ${old} add alice alice.card; echo 1 | ${old} wrap -r alice | alice open
    alice link --yes carol.card | carol link --yes`);
  // The most that a frame can carry.
  for (const home of ['a', 'b', 'c']) {
    place.must(`pqwrap --home homes/${home} init --no-passphrase --kem ml-kem-1024
      pqwrap --home homes/${home} card | alice link --yes > /dev/null`);
  }
  const exchange = `echo to | alice wrap -r old | ${old} open --from alice
    echo fro | ${old} wrap -r alice | alice open --from old`;
  for (let trip = 0; trip < 3; trip++) assert.equal(place.must(exchange), 'to\nfro\n');
  assert.match(place.run(`echo hi | carol wrap -r old | ${old} open`).stderr, /unknown sender/);
  place.must(`alice retire --yes ${desktop}`);
  assert.equal(place.must(exchange), 'to\nfro\n');
  assert.equal(place.must(`${old} contacts alice`).match(/device:/g)?.length, 1);
  assert.match(place.must('alice status'), /not heard yet: old/);
});
