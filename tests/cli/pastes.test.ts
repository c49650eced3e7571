import { test } from 'node:test';
import { Place, refusal } from './place.ts';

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
