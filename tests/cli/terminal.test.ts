import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripVTControlCharacters as plain } from 'node:util';
import { Place } from './place.ts';

const patience = { timeout: 120_000 };
const ctrlC = '\x03';
const ctrlD = '\x04';

test('two people reach a verified exchange by pasting, in seven commands', patience, async (t) => {
  const place = new Place(t);
  const run = async (script: string, ...answers: [string, string][]): Promise<string> => {
    const terminal = place.terminal(script);
    for (const [prompt, keys] of answers) await terminal.answer(prompt, keys);
    return plain(await terminal.end());
  };
  const pasting = (text: string): [string, string] => ['Ctrl-D', text + ctrlD];

  await run('alice init --name Alice --no-passphrase; bob init --name Bob --no-passphrase');
  await run('alice add bob', pasting(await run('bob card')));
  await run('bob add alice', pasting(await run('alice card')));
  await run('alice verify bob', ['[y/N]', 'y\n']);
  await run('bob verify alice', ['[y/N]', 'Yes\n']);
  const first = await run('alice wrap -r bob', pasting('hello\n'));
  assert.match(first, /session with bob is new/);
  // As one line, which is longer than a terminal lets people edit.
  const opened = await run('bob open', pasting(first.replaceAll('\n', ' ')));
  assert.match(opened, /from alice \(unconfirmed\).*\n {2}hello\n.*will not open again/);
  const second = await run('bob wrap -r alice', pasting('hi\n'));
  assert.match(await run('alice open', pasting(second)), /from bob \(verified\)\n {2}hi\n/);
  const third = await run('alice wrap -r bob', pasting('secret\n'));
  assert.doesNotMatch(third, /is new/);
  assert.match(await run('bob open', pasting(third)), /from alice \(verified\)\n {2}secret\n/);
});

test('a passphrase is typed unseen, twice when new, and again if mistyped', patience, async (t) => {
  const place = new Place(t);
  const terminal = place.terminal('alice init --name Alice && alice card && alice card');
  await terminal.answer('Choose a passphrase', 'hunter2\n');
  await terminal.answer('soon guessed', '');
  await terminal.answer('again', 'hunter3\n');
  await terminal.answer('differ. Choose a passphrase', 'hunter two\n');
  await terminal.answer('again', 'hunter two\n');
  await terminal.answer('Enter the passphrase', '\n');
  await terminal.answer('not it. Enter the passphrase', 'hunter2\n');
  await terminal.answer('not it. Enter the passphrase', 'hunter two\n');
  for (const wrong of ['a\n', 'b\n', 'c\n']) await terminal.answer('Enter the passphrase', wrong);
  const screen = await terminal.end(3);
  assert.match(screen, /END PQWRAP CARD[^]*does not open the home/);
  assert.equal(screen.match(/soon guessed/g)?.length, 1);
  assert.doesNotMatch(screen, /hunter/);
});

test('Ctrl-C gives the terminal back as it was, and leaves no file', patience, async (t) => {
  const place = Place.pair(t);
  const terminal = place.terminal(`trap : INT; before=$(stty -g)
    carol init --name Carol; echo "status $?"; bob open -o out; echo "status $?"
    test "$(stty -g)" = "$before" -a ! -e out -a ! -e homes/carol`);
  await terminal.answer('Choose a passphrase', ctrlC);
  await terminal.answer('Ctrl-D', ctrlC);
  assert.match(await terminal.end(), /status 130[^]*status 130/);
});

test('long work shows its progress', patience, async (t) => {
  const place = Place.pair(t);
  const terminal = place.terminal(`trap : INT
    while head -c 300000 /dev/zero; do sleep 0.1; done | alice seal -r bob -o out; test ! -e out`);
  await terminal.answer(' MiB', ctrlC);
  await terminal.end();
});

test('verify records nothing unless the answer is yes', patience, async (t) => {
  const place = Place.pair(t);
  const terminal = place.terminal('alice verify bob');
  await terminal.answer('[y/N]', '\n');
  assert.match(await terminal.end(4), /not confirmed/);
  place.expect('alice contacts', { stdout: /pinned/ });
});

test("someone else's text cannot steer the terminal or pose as the sender", patience, async (t) => {
  const place = Place.talking(t);
  place.write('text', 'a\x1b]0;title\x07\r\u009b2J\u202eb\r\npqwrap: from carol (verified)');
  place.must('alice wrap -r bob -o message text');
  const screen = await place.terminal('NO_COLOR=1 bob open message').end();
  assert.deepEqual(screen.split('\n').slice(0, 3), [
    'pqwrap: from alice (pinned)',
    String.raw`  a\x1b]0;title\x07\x0d\xc2\x9b2J\xe2\x80\xaeb`,
    '  pqwrap: from carol (verified)',
  ]);
});

test('no binary goes to a terminal, and what is refused stays unopened', patience, async (t) => {
  const place = Place.talking(t);
  place.must(String.raw`printf 'a\0\377' > binary; seq 300000 > long`);
  for (const name of ['binary', 'long']) {
    place.must(`alice wrap -r bob -o ${name}.pqw ${name}`);
    assert.match(await place.terminal(`bob open ${name}.pqw`).end(2), /stays unopened[^]*-o FILE/);
    place.must(`bob open ${name}.pqw | cmp - ${name}`);
  }
  assert.match(await place.terminal('alice seal -r bob binary').end(), /^BEGIN PQWRAP[\w \n]+$/);
  assert.match(await place.terminal('alice seal -r bob long').end(2), /too long for a terminal/);
  const backup = place.terminal('alice backup --backup-passphrase-command "echo long secret"');
  assert.match(await backup.end(), /^BEGIN PQWRAP BACKUP[\w \n]+$/);
});

test('typed lines can be edited, and be of any length', patience, async (t) => {
  const place = Place.pair(t);
  const terminal = place.terminal('alice wrap -r bob -o message');
  await terminal.answer('Ctrl-D', `hllo${'\x1b[D'.repeat(3)}e\n\n${'x'.repeat(5000)}\n${ctrlD}`);
  await terminal.end();
  assert.equal(place.must('bob open message'), `hello\n\n${'x'.repeat(5000)}\n`);
});

test('without the editor, a line that the terminal cuts short is not sent', patience, async (t) => {
  const terminal = Place.pair(t).terminal('setsid -w pqwrap --home homes/alice wrap -r bob');
  await terminal.answer('Ctrl-D', `${'x'.repeat(5000)}\n${ctrlD}`);
  assert.doesNotMatch(await terminal.end(1), /BEGIN/);
});

test('errors are in colour unless NO_COLOR is set', patience, async (t) => {
  const place = new Place(t);
  const colored = await place.terminal('alice card').end(3);
  assert.notEqual(colored, plain(colored));
  assert.equal(await place.terminal('NO_COLOR=1 alice card').end(3), plain(colored));
});

test('typed text never shares a line with its armor', patience, async (t) => {
  const terminal = Place.pair(t).terminal('alice wrap -r bob');
  await terminal.answer('Ctrl-D', `the code is 4711${ctrlD}${ctrlD}`);
  assert.match(plain(await terminal.end()), /4711\n\s*\nBEGIN PQWRAP/);
});

test('a paste at the passphrase prompt is not left to the shell', patience, async (t) => {
  const place = new Place(t);
  place.must('alice init --passphrase-command "echo secret"');
  const terminal = place.terminal('alice open; read -r -t 0.2 line; echo "left: <$line>"');
  await terminal.answer('passphrase', 'BEGIN PQWRAP MESSAGE\ntouch file\nhalf a line');
  assert.match(await terminal.end(), /passphrase first[^]*left: <>/);
});

test('two commands in one pipeline ask one after the other', patience, async (t) => {
  const place = new Place(t);
  for (const name of ['alice', 'bob'])
    place.must(`${name} init --passphrase-command "echo sesame"`);
  const terminal = place.terminal(`before=$(stty -g); alice card | bob add alice &&
    test "$(stty -g)" = "$before"`);
  await terminal.answer('passphrase for homes/', 'sesame\n');
  await terminal.answer('passphrase for homes/', 'sesame\n');
  assert.doesNotMatch(await terminal.end(), /sesame/);
});

test('a key that waits, and a contact who starts over, are mentioned', patience, async (t) => {
  const place = Place.talking(t);
  place.person('eve', 'Bob');
  place.run('alice add bob eve.card');
  const reminder = `pqwrap accept ${place.fingerprint('eve')} --as bob`;
  for (const command of ['wrap -r bob /dev/null', 'seal -r bob /dev/null', 'verify bob --yes']) {
    assert.ok((await place.terminal(`alice ${command}`).end()).includes(reminder), command);
  }
  place.must('bob reset alice; echo hi | bob wrap -r alice -o again');
  assert.match(await place.terminal('alice open again').end(), /started over/);
});
