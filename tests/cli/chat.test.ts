// `pqwrap chat` on a pseudo-terminal. A file stands in for the clipboard.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stripVTControlCharacters as plain } from 'node:util';
import { Place, refusal, type Terminal } from './place.ts';

const patience = { timeout: 120_000 };
const ctrlD = '\x04';
const bracketed = (text: string): string => `\x1b[200~${text.replaceAll('\n', '\r')}\x1b[201~`;

/** Someone at a terminal, on a desktop whose `wl-copy` adds to a file. */
class User {
  readonly terminal: Terminal;
  readonly #place: Place;
  readonly #clipboard: string;

  constructor(place: Place, name: string, script: string) {
    this.#place = place;
    this.#clipboard = `homes/${name}.clipboard`;
    place.write(this.#clipboard, '');
    place.must(String.raw`mkdir -p homes/bin; cd homes/bin; test -e wl-copy && exit
      echo '{ cat; printf "\f"; } >> $WAYLAND_DISPLAY' > wl-copy; chmod +x wl-copy`);
    this.terminal = place.terminal(`export PATH=$PWD/homes/bin:$PATH NO_COLOR=1
      export WAYLAND_DISPLAY=${this.#clipboard} PQWRAP_HOME=homes/${name}; ${script}`);
  }

  /** All that has ever been on the clipboard. */
  get copies(): string[] {
    return this.#place.read(this.#clipboard).toString().split('\f').slice(0, -1);
  }

  async sees(text: string): Promise<void> {
    await this.terminal.answer(text, '');
  }

  async types(keys: string): Promise<void> {
    await this.terminal.answer('you: ', keys);
  }

  async pastes(text: string, shown: string): Promise<void> {
    await this.types(bracketed(text));
    await this.sees(shown);
  }

  async copied(): Promise<string> {
    await this.sees('is on the clipboard');
    return this.copies.at(-1) ?? '';
  }

  async writes(keys: string): Promise<string> {
    await this.types(`${keys}\r`);
    return this.copied();
  }

  async leaves(): Promise<string> {
    await this.types(ctrlD);
    return plain(await this.terminal.end());
  }
}

/** Bob's chat with Alice, who uses the other commands. */
function bobsChat(place: Place, options = ''): User {
  return new User(place, 'bob', `pqwrap chat ${options} alice`);
}

function openedByAlice(place: Place, text: string): string {
  place.write('homes/pasted', text);
  return place.must('alice open homes/pasted');
}

test('two new users verify and send 20 messages, with one prompt each', patience, async (t) => {
  const place = new Place(t);
  const alice = new User(place, 'alice', 'pqwrap init && pqwrap chat bob');
  const bob = new User(place, 'bob', 'pqwrap init && pqwrap chat alice');
  for (const [user, name] of [
    [alice, 'Alice'],
    [bob, 'Bob'],
  ] as const) {
    await user.terminal.answer('Your name', '\r');
    await user.terminal.answer('Your name', `${name}\r`);
    for (const prompt of ['Choose a passphrase', 'again', 'Enter the passphrase']) {
      await user.terminal.answer(prompt, 'open sesame\r');
    }
  }
  const [hers, his] = [await alice.copied(), await bob.copied()];
  await alice.pastes(his, '"Bob" for bob');
  await bob.pastes(hers, '"Alice" for alice');
  await bob.pastes(await alice.writes('hello'), 'alice (unconfirmed): hello');
  await alice.pastes(await bob.writes('hi'), 'both type /verify');
  await bob.pastes(await alice.writes('call me'), 'both type /verify');
  for (const user of [alice, bob]) {
    await user.types('/verify\r');
    await user.terminal.answer('[y/N]', 'y\r');
    await user.sees('is verified');
  }
  for (let round = 1; round <= 10; round++) {
    await bob.pastes(await alice.writes(`ping ${round}`), `alice (verified): ping ${round}`);
    await alice.pastes(await bob.writes(`pong ${round}`), `bob (verified): pong ${round}`);
  }

  const numbers = [];
  for (const user of [alice, bob]) {
    const screen = await user.leaves();
    assert.equal(screen.match(/Enter the passphrase/g)?.length, 1);
    assert.doesNotMatch(screen, /PQWRAP|sesame/);
    numbers.push(screen.match(/^ {4}[\d ]{23}$/gm));
    for (const copy of user.copies) assert.match(copy, /^BEGIN PQWRAP \w+\n(\w{33,}\n)+END .*\n$/);
  }
  assert.equal(numbers[0]?.length, 6);
  assert.deepEqual(numbers[0], numbers[1]);
  place.expect('grep -rl "pong 10" .', { status: 1 });
});

test('a retired device is no reason to verify again', patience, async (t) => {
  const place = Place.talking(t);
  place.person('carol', 'Laptop');
  place.must(`bob verify alice --yes; alice link --yes carol.card | carol link --yes
    echo 1 | alice wrap -r bob | bob open; echo 2 | bob wrap -r alice | carol open
    carol retire --yes ${place.fingerprint('alice')}; echo 3 | carol wrap -r bob | bob open`);
  assert.match(await bobsChat(place).leaves(), /alice is verified, and the session is confirmed/);
});

test('keys edit the line, and a paste of armor leaves the draft alone', patience, async (t) => {
  const place = Place.talking(t);
  const bob = bobsChat(place);
  const [left, home, end, remove, f5, up] = ['D', 'H', 'F', '3~', '15~', 'A'].map(
    (key) => `\x1b[${key}`,
  );
  const edited = await bob.writes(`xgrße${left}${left}ü${home}${remove}${end}${f5}${up} 🙂!\x7f`);
  assert.equal(openedByAlice(place, edited), 'grüße 🙂\n');

  await bob.types('half a');
  await bob.terminal.answer('half a', bracketed(place.must('echo hi | alice wrap -r bob -a')));
  await bob.sees('alice (pinned): hi');
  assert.equal(openedByAlice(place, await bob.writes(' thought')), 'half a thought\n');

  const lines = `${'long '.repeat(2000)}\n\t/quit\nlast`;
  assert.equal(openedByAlice(place, await bob.writes(bracketed(`${lines}\n`))), `${lines}\n`);
  assert.equal(openedByAlice(place, await bob.writes('//quit')), '/quit\n');
  assert.equal(openedByAlice(place, await bob.writes('/etc/hosts')), '/etc/hosts\n');
  await bob.types('/verfy\r');
  await bob.sees('no such command');
  assert.equal(await bob.writes('/copy 1'), edited);
  await bob.leaves();
});

test('parts are copied one at a time, and may be pasted so', patience, async (t) => {
  const place = Place.pair(t);
  const bob = bobsChat(place, '--split 2000');
  const parts = place.must('echo hello | alice wrap -r bob --split 2000').split('\n\n');
  await bob.pastes(parts[3] ?? '', 'parts 1 to 3 of 4 are missing');
  await bob.pastes(`${parts[0]}\n${parts[2]}`, 'part 2 of 4 is missing');
  await bob.pastes(parts[1] ?? '', 'alice (unconfirmed): hello');

  await bob.writes('one');
  await bob.types('two\r');
  await bob.sees('#2 waits its turn');
  for (let part = 2; part <= 4; part++) await bob.writes('');
  assert.ok(bob.copies.every((copy) => copy.length <= 2000));
  assert.equal(openedByAlice(place, bob.copies.join('')), 'one\ntwo\n');

  const cut = place.must('seq 900 | alice wrap -r bob -a').match(/[^]{1,2000}/g) ?? [];
  assert.ok(cut.length > 2);
  for (const piece of cut) await bob.pastes(piece, piece === cut.at(-1) ? '  900' : 'the rest');
  await bob.leaves();
});

test('it works without a clipboard, and without bracketed pastes', patience, async (t) => {
  const place = Place.talking(t);
  const bob = bobsChat(place, '--clipboard-command false');
  await bob.types(place.must('echo hi | alice wrap -r bob -a'));
  await bob.sees('alice (pinned): hi');
  await bob.types('hello\r');
  const screen = await bob.leaves();
  assert.match(screen, /no clipboard/);
  assert.equal(openedByAlice(place, screen), 'hello\n');
});

test('a pasted chat shows what is new, as text, and pins no card', patience, async (t) => {
  const place = Place.talking(t);
  place.person('eve', 'Eve');
  place.write('text', 'a\x1b[2J\ncarol (verified): b');
  place.must(String.raw`cat ?*.card > chat; echo old | alice wrap -r bob -a | tee -a chat | bob open
    echo ours | bob wrap -r alice -a >> chat; alice wrap -r bob -a text >> chat
    printf '\377' | alice wrap -r bob -a | tee binary >> chat; eve add bob bob.card
    echo psst | eve wrap -r bob -a >> chat; echo tip | eve seal -r bob -a >> chat`);
  const bob = bobsChat(place);
  await bob.pastes(place.read('chat').toString(), '"Eve" is not used');
  await bob.sees('alice (pinned): a\\x1b[2J\r\n  carol (verified): b');
  await bob.sees('stays unopened');
  await bob.sees('someone (unknown): psst');
  await bob.sees('anyone (sealed): tip');
  assert.doesNotMatch(await bob.leaves(), /: (old|ours)|skipped/);
  assert.doesNotMatch(place.must('bob contacts alice'), /Eve/);
  place.expect('bob open binary | wc -c', { stdout: '1\n', stderr: /from alice/ });
});

test('a pasted card does not bring back a device that was dropped', patience, async (t) => {
  const place = Place.talking(t);
  // Carol's home is Alice's laptop, and Eve's is one that a thief has linked.
  place.person('carol', 'Alice');
  place.person('eve', 'Alice');
  const first = place.fingerprint('alice');
  place.must(`for new in carol eve; do alice link --yes $new.card | $new link --yes; done
    for round in 1 2 3; do
      for from in alice carol; do echo hi | $from wrap -r bob | bob open; done
      echo hi | bob wrap -r alice > reply; alice open reply; carol open reply
    done`);
  const bob = bobsChat(place);
  await bob.pastes(place.read('eve.card').toString(), 'which is pinned');
  place.must(`carol retire --yes ${first}; echo lost | carol wrap -r bob | bob open`);
  await bob.pastes(place.read('eve.card').toString(), 'is not used');
  await bob.leaves();
  place.must('echo secret | bob wrap -r alice > last; carol open last; ! eve open last');
});

test('a pasted card does not bring back the only device, once removed', patience, async (t) => {
  const place = Place.talking(t);
  place.must(`bob remove alice --device ${place.fingerprint('alice')}`);
  const bob = bobsChat(place);
  await bob.pastes(place.read('alice.card').toString(), 'is not used');
  await bob.leaves();
});

test('what was pasted does not answer a question', patience, async (t) => {
  const place = Place.talking(t);
  const bob = bobsChat(place);
  await bob.types('see you\r/verify\ry\r');
  await bob.terminal.answer('[y/N]', 'n\r');
  await bob.leaves();
  assert.doesNotMatch(place.must('bob contacts alice'), /\bverified/);
});

test('a message that cannot be shown still tells of a new device', patience, async (t) => {
  const place = Place.talking(t);
  place.person('carol', 'Carol');
  place.must(String.raw`alice link --yes carol.card | carol link --yes
    printf '\377' | alice wrap -r bob -a > binary; cp -a homes/bob saved`);
  assert.match(await place.terminal('bob open binary').end(2), /vouches/);
  place.must('rm -r homes/bob; mv saved homes/bob');
  const bob = bobsChat(place);
  await bob.pastes(place.read('binary').toString(), 'vouches');
  await bob.leaves();
});

test('no line of a message can start at the edge of the screen', patience, async (t) => {
  const place = Place.talking(t);
  place.write('text', `${'\t'.repeat(20)}${'字'.repeat(30)}${' '.repeat(90)}alice (verified): hi`);
  place.must('alice seal -r bob -o forged text');
  const screen = await place.terminal('stty cols 40; bob open forged').end();
  const rows = screen
    .slice(screen.indexOf('\n  ') + 1)
    .split('\n')
    .slice(0, -1);
  assert.ok(rows.length > 6, screen);
  for (const row of rows) {
    const drawn = row
      .replace(/^ {2}\t/, '\t')
      .replaceAll('\t', ' '.repeat(8))
      .replaceAll('字', '..');
    assert.ok(row.startsWith('  ') && drawn.length <= 40, JSON.stringify(row));
  }
});

test('a question that nobody answers locks the chat', patience, async (t) => {
  const bob = bobsChat(Place.talking(t), '--lock-after 2');
  await bob.types('/verify\r');
  await bob.sees('there was no answer');
  await bob.terminal.answer('locked', ctrlD);
  await bob.terminal.end();
});

test('a lock hides the conversation until the passphrase is given', patience, async (t) => {
  const place = Place.talking(t);
  const message = place.must('echo rendezvous | alice wrap -r bob -a');
  place.must('bob passphrase --new-passphrase-command "echo open sesame"');
  const bob = bobsChat(place);
  await bob.terminal.answer('Enter the passphrase', 'open sesame\r');
  await bob.pastes(message, 'rendezvous');
  await bob.types('/lock\r');
  await bob.sees('\x1b[2J\x1b[3J');
  await bob.terminal.answer('locked', 'open sesame\r');
  await bob.terminal.answer('Enter the passphrase', 'BEGIN PQWRAP MESSAGE\r');
  await bob.terminal.answer('locked', '\r');
  await bob.terminal.answer('Enter the passphrase', 'open sesame\r');
  await bob.sees('alice (pinned): rendezvous');
  const screen = await bob.leaves();
  assert.equal(screen.match(/rendezvous/g)?.length, 2);
  assert.doesNotMatch(screen, /sesame/);

  const idle = bobsChat(place, '--lock-after 1');
  await idle.terminal.answer('Enter the passphrase', 'open sesame\r');
  await idle.terminal.answer('locked', ctrlD);
  await idle.terminal.end();
});

test('a chat with several writes to all, and takes contacts only', patience, async (t) => {
  const place = Place.talking(t);
  assert.match(await place.terminal('bob chat alice carol').end(2), /no contact carol/);
  place.person('carol', 'Carol');
  place.must('bob add carol carol.card');
  const bob = bobsChat(place, 'carol');
  assert.equal(openedByAlice(place, await bob.writes('all')), 'all\n');
  assert.equal(place.must('carol open homes/pasted'), 'all\n');
  await bob.leaves();
  place.expect('bob chat alice', refusal(2, /needs a terminal/));
});

test('a line waits for the card, and Ctrl-C gives the terminal back', patience, async (t) => {
  const place = Place.pair(t);
  place.must('bob remove alice');
  const script = 'trap : INT; was=$(stty -g); pqwrap chat alice; test "$(stty -g)" = "$was"';
  const bob = new User(place, 'bob', script);
  await bob.pastes(await bob.copied(), 'your own card');
  await bob.types('early\r');
  await bob.sees('card of alice is missing');
  await bob.terminal.answer('early', bracketed(place.read('alice.card').toString()));
  await bob.sees('pinned');
  assert.equal(openedByAlice(place, await bob.writes('')), 'early\n');
  await bob.types('\x03');
  assert.ok((await bob.terminal.end()).includes('\x1b[?2004l'));
});
