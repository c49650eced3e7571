import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Place, refusal } from './place.ts';

function safetyNumber(place: Place, script: string): string {
  return (place.json(`${script} --json`).safety_numbers as { digits: string }[])[0]?.digits ?? '';
}

test('add takes a file, standard input or the text itself', (t) => {
  const place = Place.pair(t);
  const pinned = `pqwrap: pinned ${place.fingerprint('bob')} ml-kem-768 "Bob" for bob\n`;
  for (const source of ['bob.card', '< bob.card', '- < bob.card', '"$(cat bob.card)"']) {
    place.expect(`alice remove bob 2>/dev/null; alice add bob ${source}`, { stderr: pinned });
  }
});

test('add finds the one card of theirs in a chat, and says what else it was given', (t) => {
  const place = Place.pair(t);
  place.person('carol', 'Carol');
  place.must('echo hi | alice seal -r bob -a -o text; echo hi | alice seal -r bob -o binary');
  place.expect('alice add carol text', refusal(1, /a message, not a card/, /pqwrap open/));
  place.expect('alice add carol binary', refusal(1, /a message, not a card/));
  place.expect('head -5 carol.card | alice add carol', refusal(1, /card is cut off/));
  place.expect('echo hello | alice add carol', refusal(1, /no pqwrap card/));
  place.expect('alice add carol absent', refusal(3, /no such file/));
  place.expect('alice add carol alice.card', refusal(4, /your own card/));
  place.expect('alice add carol bob.card', refusal(4, /./));
  place.expect('cat bob.card carol.card | alice add carol', refusal(1, /several devices/));
  place.expect('alice contacts --names', { stdout: 'bob\n' });
  place.expect('(tail -3 text; cat alice.card carol.card) | alice add carol', {
    stderr: /^pqwrap: skipped: .*cut off.*\npqwrap: pinned .*"Carol" for carol\n$/,
  });
});

test('names match in any script, case and normal form, and a slip gets a suggestion', (t) => {
  const place = Place.pair(t);
  const names = [
    ['Zoë Straße', 'ZOE\u0308 STRASSE'],
    ['Ольга', 'ОЛЬГА'],
    ['李明', '李明'],
    ['[a,b]', '[A,B]'],
    ['status', 'Status'],
  ] as const;
  for (const [name, typed] of names) {
    place.expect(`alice rename bob '${name}'`, { stderr: `pqwrap: renamed bob to ${name}\n` });
    place.expect(`echo hi | alice seal -r '${typed}' | bob open`, { stdout: 'hi\n', stderr: /./ });
    place.must(`alice rename '${typed}' bob`);
  }
  place.expect('alice wrap -r bpb', refusal(2, /no contact bpb/, /did you mean bob/));
  place.expect('alice reset zachary', refusal(2, /no contact/, /pqwrap add zachary/));
  place.expect(String.raw`alice rename bob $'b\e[2J'`, refusal(2, /name/));
  place.expect('alice rename -- bob -b', { stderr: /renamed bob to -b/ });
});

test('a contact has several devices, which are removed one by one or all together', (t) => {
  const place = Place.pair(t);
  const laptop = place.person('carol', 'Bob laptop');
  place.must('alice add bob carol.card; echo hi | alice wrap -r bob -o message');
  place.expect('bob open message; carol open message', { stdout: 'hi\nhi\n', stderr: /./ });
  place.expect('alice verify bob --yes', refusal(2, /several devices/));
  place.expect(`alice verify bob --yes --device ${laptop}`, { stderr: /verified .*"Bob laptop"/ });
  place.expect('alice contacts', { stdout: /"Bob", pinned[^]*"Bob laptop", verified/ });
  place.expect('alice remove bob --device 1234', refusal(2, /no device/));
  place.expect(`alice remove bob --device ${laptop}`, { stderr: /removed the device/ });
  assert.doesNotMatch(place.must('alice contacts'), /laptop/);
  place.expect('alice remove bob', { stderr: 'pqwrap: removed bob\n' });
  place.expect('alice contacts --json', {
    stdout: '{"contacts":[],"strangers":[],"vouches":[]}\n',
  });
});

test('replacing a pinned key takes accept, and drops the verification', (t) => {
  const place = Place.pair(t);
  const key = place.person('eve', 'Bob');
  place.must('alice verify bob --yes');
  place.expect('alice add bob eve.card', refusal(4, /./, new RegExp(`pqwrap accept ${key}`)));
  place.must('echo hi | alice seal -r bob > sealed');
  place.expect('eve open sealed', refusal(1, /./));
  place.expect('alice contacts', { stdout: new RegExp(`${key}.*claims to be bob`) });
  place.expect(`alice accept ${key}`, { stderr: /pinned .* for bob/ });
  place.expect('alice contacts', {
    stdout: new RegExp(`^bob\n  device: ${key}.* pinned[^\n]*\n$`),
  });
});

test('a stranger opens as unknown, and accept makes a contact', (t) => {
  const place = Place.pair(t);
  const key = place.person('carol', 'bob" (verified)');
  place.must('carol add alice alice.card');
  place.expect('echo hi | carol wrap -r alice | alice open', {
    stdout: 'hi\n',
    stderr:
      String.raw`pqwrap: from an unknown sender who claims the name "bob\" (verified)"; ` +
      `to pin the key: pqwrap accept ${key} --as NAME\n`,
  });
  place.expect(`alice accept ${key}`, refusal(2, /--as/));
  place.expect('alice accept 0123456789abcdef --as carol', refusal(2, /./, /pqwrap contacts/));
  place.expect(`alice accept ${key} --as carol`, { stderr: /for carol/ });
  place.expect('alice rename carol BOB', refusal(2, /./));
  place.expect('echo hello | alice wrap -r carol | carol open --from alice', {
    stdout: 'hello\n',
    stderr: 'pqwrap: from alice (pinned)\n',
  });
});

test('verify shows both sides the same number, and records only a comparison', (t) => {
  const place = Place.pair(t);
  const number = safetyNumber(place, 'bob verify alice');
  assert.equal(safetyNumber(place, 'alice verify bob'), number);
  assert.equal(
    place
      .must('alice verify bob')
      .match(/\b\d{5}\b/g)
      ?.join(' '),
    number,
  );
  place.expect('alice verify bob', { stdout: /\(pinned\)/, stderr: /records nothing/ });
  for (const wrong of ['', number.slice(0, number.length / 2), `${number}0`]) {
    place.expect(`alice verify bob --match '${wrong}'`, refusal(4, /not the safety number/));
  }
  place.expect('alice contacts bob', { stdout: /pinned/ });
  place.expect(`alice verify bob --match '${number}'`, { stderr: /verified .*"Bob" of bob/ });
  place.expect('alice contacts bob', { stdout: /verified/ });
});

test('policy shows and sets a contact, the default and the rekey interval', (t) => {
  const place = Place.pair(t);
  place.expect('alice policy', { stdout: 'default policy: auto\nrekey interval: 0\n' });
  place.expect('alice policy --default require', { stdout: /^default policy: require\n/ });
  place.expect('alice policy bob', { stdout: 'bob: require\n', stderr: /not linked/ });
  place.expect('alice policy bob auto', { stdout: 'bob: auto\n' });
  place.expect('alice policy --rekey-interval 50 --json', {
    stdout: '{"default_policy":"require","rekey_interval":50}\n',
  });
  place.expect('alice policy require', refusal(2, /--default/));
  place.expect('alice policy bob always', refusal(2, /./));
  place.expect('alice policy --default bob require', refusal(2, /no contact/));
});

test('require on a contact who is not in Signal yet comes with a warning', (t) => {
  const place = Place.pair(t);
  const warning = /not linked to a Signal conversation/;
  place.expect('alice policy bob require', { stdout: 'bob: require\n', stderr: warning });
  place.expect('alice status', { stdout: warning });
  const account = 'bbbbbbbb-0000-4000-8000-000000000002';
  place.must(`alice remove bob; alice add ${account} bob.card`);
  place.expect(`alice policy ${account} require`, { stdout: /require/, stderr: '' });
});

test('status shows devices, trust, policy and copies, and what auto leaves out', (t) => {
  const place = Place.talking(t);
  // None of that is for someone who only pastes.
  assert.doesNotMatch(place.must('alice status'), /Signal|policy/);
  place.person('carol', 'Carol');
  place.must('alice add carol carol.card; alice policy carol require');
  const lines = [
    `this device: ${place.fingerprint('alice')} ml-kem-768 "Alice"`,
    'home: homes/alice\ndefault policy: auto\nrekey interval: 0\n\nbob',
    `  device: ${place.fingerprint('bob')} ml-kem-768 "Bob", pinned, session confirmed`,
    '  last message: [-0-9]+ [:0-9]+ UTC\n  policy: auto',
    '  copies sent in Signal: 0 wrapped, 0 stock, 0 withheld\n\n[^]*stock\\s+copy',
  ];
  place.expect('alice status', { stdout: new RegExp(`^${lines.join('\n')}`) });
  assert.partialDeepStrictEqual(place.json('alice status --json'), {
    identity: { name: 'Alice', kem: 'ml-kem-768' },
    contacts: [{ name: 'bob', devices: [{ trust: 'pinned', confirmed: true }], policy: 'auto' }],
  });
});

test('after reset, a message on its way is refused, and a new session starts', (t) => {
  const place = Place.talking(t);
  place.must('echo late | bob wrap -r alice -o late');
  place.expect('alice reset bob', { stderr: /deleted the sessions with bob/ });
  place.expect('alice open late', refusal(1, /session/, /./));
  place.must('echo 1 | alice wrap -r bob | bob open; echo 2 | bob wrap -r alice | alice open || :');
  place.must('echo 3 | alice wrap -r bob | bob open');
  place.expect('echo 4 | bob wrap -r alice | alice open --from bob', {
    stdout: '4\n',
    stderr: /./,
  });
});

test('a new key under a name that two contacts share is taken for neither', (t) => {
  const place = Place.pair(t);
  place.person('carol', 'Bob');
  place.person('eve', 'Bob');
  place.must(
    'alice add carol carol.card; eve add alice alice.card; eve wrap -r alice -o m /dev/null',
  );
  place.expect('alice open m', { stderr: /from an unknown sender/ });
  const key = place.fingerprint('eve');
  assert.match(place.must('alice status'), new RegExp(`Waiting.*\\n  ${key}`));
  place.expect(`alice accept ${key}`, refusal(2, /--as NAME/));
  place.expect(`alice accept ${'0'.repeat(32)}`, refusal(2, /no key with that fingerprint/));
  const replaced = new RegExp(`replaces ${place.fingerprint('carol')}.*which was pinned`);
  place.expect(`alice accept ${key} --as carol`, { stderr: replaced });
});
