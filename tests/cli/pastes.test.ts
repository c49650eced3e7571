import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { Place, refusal, root } from './place.ts';

const utf16 = (text: string): Buffer => Buffer.from(text, 'utf16le');
const quoted = (text: string): string => text.replace(/^/gm, '> ');

const trips: Record<string, (text: string) => string | Buffer> = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  'UTF-16 from PowerShell': (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'UTF-16, big-endian and quoted': (text) => utf16(`\ufeff${quoted(text)}`).swap16(),
  'rewrapped lines': (text) => text.replaceAll('\n', ' ').replace(/.{37}/g, '$&\n'),
  'joined lines': (text) => text.replaceAll('\n', ''),
  indentation: (text) => text.replace(/^/gm, '\t  '),
  quoting: (text) => quoted(quoted(text)),
  'a code fence': (text) => '```text\n' + text + '```',
  'no-break spaces': (text) => text.replace(/[ \n]/g, '\u00a0'),
  'no-break spaces in Latin-1': (text) => Buffer.from(text.replace(/^/gm, '\u00a0'), 'latin1'),
  'zero-width spaces': (text) => text.replace(/.{10}/g, '$&\u200b\u2060\u00ad'),
  'typographic dashes': (text) => `— “${text.replaceAll('\n', '–\n')}” —`,
  'a chat around it': (text) => `[25/12, 10:32] Zoë: here${text.trim()}\n[10:33] Al: thanks 🙂`,
  'a split into chat messages': (text) => text.replace(/(.*\n){20}/g, '$&\nAl, [10:32]\n'),
  'a JSON export': (text) => JSON.stringify({ from: 'Al', text }),
  'an HTML export': (text) => `<div class="text">${text.replaceAll('\n', '<br>')}</div>`,
  'cuts in mid-line': (text) => text.replace(/[^]{1,500}/g, '[25/12/26, 10:32:07] Al: $&\n'),
  'terminal colours': (text) => text.replace(/.+/g, '\x1b[33m$&\x1b[m'),
  'a preview before it': (text) => `> ${text.slice(0, 50)}…\nAl: again\n${text}`,
  'a reply that quotes it': (text) => `${text}Al wrote:\n${quoted(text)}`,
};

test('cards and messages read the same after a trip', async (t) => {
  const place = Place.talking(t);
  for (const [name, trip] of Object.entries(trips)) {
    await t.test(name, () => {
      place.write('card', trip(place.read('bob.card').toString()));
      place.expect('alice add bob card', { stderr: /pinned .*"Bob" for bob/ });
      place.write('message', trip(place.must('echo héllo | alice wrap -r bob -a')));
      place.expect('bob open message', {
        stdout: 'héllo\n',
        stderr: 'pqwrap: from alice (pinned)\n',
      });
    });
  }
});

test('a cut-off or damaged paste says so', (t) => {
  const place = Place.pair(t);
  place.must('echo hi | alice wrap -r bob -a -o message');
  place.expect('head -c 2000 message | bob open', refusal(1, /cut off: its end/, /as a file/));
  place.expect('tail -n 20 message | bob open', refusal(1, /cut off: its start/));
  place.expect('sed 5,9d message | bob open', refusal(1, /cut off: part of its middle/));
  place.expect("sed '5y/abcdefghijklm/nopqrstuvwxyz/' message | bob open", refusal(1, /damaged/));
  place.must('head -c 2000000 /dev/zero | alice seal -r bob -a -o long');
  place.expect('sed 500d long | bob open -o out', refusal(1, /cut off/));
});

test('a chat opens in order, past our own messages, old ones and cards', (t) => {
  const place = Place.talking(t);
  place.must(`cp alice.card chat
    echo old | alice wrap -r bob -a | tee -a chat | bob open
    echo ours | bob wrap -r alice -a >> chat; echo ours | bob seal -r alice -a >> chat
    echo first | alice wrap -r bob -a >> chat; echo second | alice wrap -r bob -a >> chat`);
  const skipped = (count: number): string => `(pqwrap: skipped number \\d: .*\n){${count}}`;
  place.expect('bob open chat', {
    stdout: 'first\nsecond\n',
    stderr: new RegExp(`^${skipped(4)}(pqwrap: from alice \\(pinned\\)\n){2}$`),
  });
  place.expect('bob open -o out chat', { status: 5, stderr: new RegExp(`^${skipped(6)}$`) });
  place.expect('echo ours | bob seal -r alice | bob open', refusal(1, /sealed for alice/));
});

test('a failure in a chat sets the status, and the other messages still open', (t) => {
  const place = Place.talking(t);
  place.must(`echo first | alice wrap -r bob -a > chat
    head -c 2000000 /dev/zero | alice wrap -r bob -a | sed -n 1,30000p >> chat
    echo third | alice seal -r bob -a >> chat`);
  place.expect('bob open -o out chat', {
    status: 1,
    stderr: /^pqwrap: from alice.*\npqwrap: number 2: .*cut off.*\nhint: .*\n.*anonymous.*\n$/,
    touches: ['out'],
  });
  place.expect('cat out', { stdout: 'first\nthird\n' });
});

test('a whole file in base64 gets the hint to copy what is shown', (t) => {
  const place = Place.pair(t);
  const advice = /as it is shown/;
  place.expect('base64 bob.card | alice add bob', refusal(1, /no pqwrap card/, advice));
  place.expect('alice wrap -r bob -a | base64 | bob open', refusal(1, /no pqwrap message/, advice));
});

/** A messenger that cuts each message at 2,000 characters, and delivers the last one first. */
function carried(parts: string): string {
  const messages = parts.split(/(?<=\n)\n/).map((part) => `[10:32] Al: ${part.slice(0, 2000)}\n`);
  return messages.reverse().join('[10:32] Jo: ok\n');
}

test('with --split, a first contact gets through a carrier that cuts and reorders', (t) => {
  const place = new Place(t);
  place.must('alice init --no-passphrase; bob init --no-passphrase --kem ml-kem-1024');
  const send = (script: string): void => {
    place.write('chat', carried(place.must(`${script} --split 2000`)));
  };
  send('alice card');
  place.must('bob add alice chat');
  send('bob card');
  place.must('alice add bob chat');
  for (const [from, to, how, trust] of [
    ['alice', 'bob', 'wrap', /unconfirmed/],
    ['bob', 'alice', 'wrap', /pinned/],
    ['alice', 'bob', 'wrap', /pinned/],
    ['alice', 'bob', 'seal', /anonymous/],
  ] as const) {
    send(`echo hello | ${from} ${how} -r ${to}`);
    place.expect(`${to} open chat`, { stdout: 'hello\n', stderr: trust });
  }
});

test('missing parts are named, and --split has limits', (t) => {
  const place = Place.pair(t);
  const without = (script: string, ...missing: number[]): void => {
    const parts = place.must(script).split('\n\n');
    place.write('chat', parts.filter((_, index) => !missing.includes(index + 1)).join('\n'));
  };
  without('echo hi | alice wrap -r bob --split 2000', 1, 3);
  place.expect('bob open chat', refusal(1, /parts 1 and 3 of 4 are missing/));
  without('bob card --split 2000', 2);
  place.expect('alice add bob chat', refusal(1, /part 2 of 2 is missing/));
  place.expect('bob card --split 9000', { stdout: place.read('bob.card').toString() });
  place.expect('alice wrap -r bob --split 100', refusal(2, /120 characters or more/));
  place.expect('alice wrap -r bob --split 2000 /dev/zero', refusal(1, /too long/, /as a file/));
  place.expect('seq 40000 | alice wrap -r bob --split 2000 | bob open | wc -l', {
    stdout: '40000\n',
    stderr: /from alice/,
  });
});

test("a chat's oldest messages are skipped, but a rolled-back sender's are a failure", (t) => {
  const place = Place.talking(t);
  // The command would take a process for each message.
  place.write(
    'homes/write.mjs',
    `import { Device, armor } from '${path.join(root, 'node/dist/index.js')}';
     const alice = Device.load({ home: 'homes/alice' });
     for (let n = 0; n < 2200; n++) console.log(armor(alice.wrap('bob', Buffer.of(1))));`,
  );
  place.must('cp -a homes/alice homes/eve; node homes/write.mjs > chat; bob open chat');
  const again = place.run('bob open chat');
  assert.equal(again.status, 5);
  assert.match(again.stderr, /^(pqwrap: skipped .*\n)+$/);
  assert.match(again.stderr, /skipped 1\d\d more: they are older/);

  place.must('echo lost | eve wrap -r bob -a >> chat; echo new | alice wrap -r bob -a >> chat');
  const { status, stdout, stderr } = place.run('bob open chat');
  assert.deepEqual([status, stdout], [1, 'new\n']);
  assert.deepEqual(stderr.match(/number \d+(?=.*rolled back)/g), ['number 2201']);
});

test(
  'hostile text takes constant memory',
  { skip: 'PQWRAP_SANITIZED' in process.env && 'needs a build without sanitizers' },
  (t) => {
    const place = new Place(t);
    const texts = [
      "yes 'BEGIN PQWRAP MESSAGE and so on, and on, and on'",
      'echo BEGIN PQWRAP MESSAGE; yes a word or 2',
    ];
    for (const text of texts) {
      place.expect(`ulimit -d 24000; pqwrap inspect < <({ ${text}; } | head -c 30000000)`, {
        status: 1,
        stderr: /^(pqwrap: the message is cut off.*\nhint: .*\n){1,256}$/,
      });
    }
  },
);
