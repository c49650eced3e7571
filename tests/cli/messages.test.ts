import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { test } from 'node:test';
import { Place, refusal } from './place.ts';

const fromAlice = 'pqwrap: from alice (pinned)\n';
const anonymous = /^pqwrap: from an anonymous sender.*\n$/;
const oneShot = 128 * 1024;

test('a sealed message opens any number of times, and needs no home to make', (t) => {
  const place = Place.pair(t);
  place.expect('echo hi | pqwrap seal -R bob.card -R alice.card -o sealed', {
    touches: ['sealed'],
  });
  for (const reader of ['bob', 'bob', 'alice']) {
    place.expect(`${reader} open sealed`, { stdout: 'hi\n', stderr: anonymous });
  }
  place.expect('ls homes/user');
  place.expect('bob open --from alice sealed', refusal(4, /./));
});

test('a conversation goes from unconfirmed to pinned to verified, and each opens once', (t) => {
  const place = Place.pair(t);
  place.expect('echo one | alice wrap -r bob -o one', { touches: ['one'] });
  place.expect('bob open --from alice -o out one', refusal(4, /./));
  place.expect('bob open one', { stdout: 'one\n', stderr: /^[^\n]*\(unconfirmed\).*reply.*\n$/ });
  place.expect('bob open -o out one', refusal(5, /already/));
  place.must('echo two | bob wrap -r alice | alice open --from bob');
  place.must('echo three | alice wrap -r bob -o three');
  place.expect('alice open three', refusal(1, /./));
  place.expect('bob open --verified three', refusal(4, /./));
  place.must('bob verify alice --yes');
  place.expect('bob open --verified --from ALICE --json three', {
    stdout: 'three\n',
    stderr:
      /^{"sender":"alice","trust":"verified","device":{"name":"Alice",.*},"size":6,"key_kept":false}\n$/,
  });
});

test('every size around the limits goes through files and pipes, binary and armored', (t) => {
  const place = Place.talking(t);
  for (const size of [0, 1, oneShot, oneShot + 1, 2 * oneShot, 1_700_000]) {
    place.write('plain', randomBytes(size));
    for (const make of ['seal', 'wrap', 'seal -a', 'wrap -a']) {
      place.must(`cat plain | alice ${make} -r bob | bob open | cmp - plain
        alice ${make} -r bob -o message plain; pqwrap inspect --json message > about
        bob open -o out message; cmp out plain; rm message out`);
      const about = JSON.parse(place.read('about').toString()) as { kind: string };
      assert.equal(about.kind.endsWith('-stream'), size > oneShot, `${make} ${size}`);
    }
  }
});

test('a changed, cut, extended or misaddressed message leaves no file and spends nothing', (t) => {
  const place = Place.talking(t);
  place.person('carol', 'Carol');
  place.write('kept', 'precious');
  for (const size of [100, 600_000]) {
    place.write('plain', randomBytes(size));
    place.must('alice wrap -r bob -o message --force plain');
    const message = place.read('message');
    const changed = message.map((byte, at) => (at === message.length - 30 ? byte ^ 1 : byte));
    for (const bad of [changed, message.subarray(0, -1), Buffer.concat([message, Buffer.of(0)])]) {
      place.write('bad', bad);
      place.expect('bob open -o out bad', refusal(1, /./));
      place.expect('bob open -o kept --force bad', refusal(1, /./));
    }
    place.expect('carol open -o out message', refusal(1, /./));
    place.expect('bob open message | cmp - plain', { stderr: fromAlice });
  }
  place.expect('bob open /dev/null', refusal(1, /empty/));
  place.expect('echo hello | bob open', refusal(1, /no pqwrap message/));
  place.expect('bob open alice.card', refusal(1, /a card/, /pqwrap add/));
  place.expect(String.raw`printf '\x92\x01abc' | bob open`, refusal(1, /version/));
});

test('output that is refused or fails leaves the message openable', (t) => {
  const place = Place.talking(t);
  place.must('seq 2000 > plain; alice wrap -r bob -o message plain; echo precious > kept');
  place.must('mkfifo pipe; ln -s message link; ln -s absent dangling');
  const cases: [string, number, RegExp][] = [
    ['bob open message -o kept', 3, /kept already exists/],
    ['bob open message -o dangling', 3, /already exists/],
    ['bob open message -o message --force', 2, /overwrite an input/],
    ['bob open -o link --force < message', 2, /overwrite an input/],
    ['bob open message >> message', 2, /overwrite an input/],
    ['bob open message -o absent/out', 3, /no such file/],
    ['bob open message -o homes --force', 3, /is a directory/],
    ['bob open message > /dev/full', 3, /no space/],
    ['bob open message >&-', 3, /cannot write/],
    ['exec 3<>pipe 4>pipe 3<&-; bob open message >&4', 3, /broken pipe/],
  ];
  for (const [script, status, cause] of cases) place.expect(script, refusal(status, cause));
  place.expect('bob open message -o kept --force; cmp kept plain; stat -c %a kept', {
    stdout: '600\n',
    stderr: fromAlice,
    touches: ['kept'],
  });
});

test('no command replaces a file unasked, or an input at all', (t) => {
  const place = Place.pair(t);
  place.write('kept', 'precious');
  for (const command of ['card', 'seal -r bob', 'wrap -r bob', 'backup']) {
    place.expect(`alice ${command} -o kept`, refusal(3, /already exists/, /--force/));
  }
  for (const command of ['seal -R bob.card', 'wrap -r bob bob.card']) {
    place.expect(`alice ${command} -o bob.card --force`, refusal(2, /overwrite an input/));
  }
  place.expect('alice card --passphrase-file kept -o kept --force', refusal(2, /an input/));
  place.expect('alice wrap -r bob -o out absent', refusal(3, /no such file/));
  place.expect('alice wrap -r bob -o out homes', refusal(3, /is a directory/, /tar -cf - homes/));
  place.expect('umask 0; alice card -o out; stat -c %a out', { stdout: '600\n', touches: ['out'] });
});

test('-o also takes a pipe, a device or standard output', (t) => {
  const place = Place.pair(t);
  const card = place.read('bob.card').toString();
  place.expect('bob card -o -', { stdout: card });
  place.expect('bob card -o /dev/stdout', { stdout: card });
  place.expect('bob card -o >(cat)', { stdout: card });
  place.expect('bob card -o /dev/null');
});

test('a signal in the middle of a stream leaves no file, and the message openable', (t) => {
  const place = Place.talking(t);
  place.must('head -c 4000000 /dev/zero | alice wrap -r bob -o message; mkfifo homes/pipe');
  for (const [signal, status] of [
    ['TERM', 143],
    ['KILL', 137],
  ] as const) {
    place.expect(
      `pqwrap --home homes/bob open -o out homes/pipe & exec 3> homes/pipe
       head -c 3000000 message >&3; kill -${signal} $!; wait $! 2>/dev/null`,
      { status },
    );
  }
  place.expect('bob open message | wc -c', { stdout: '4000000\n', stderr: fromAlice });
});

test(
  'streams take constant memory',
  { skip: 'PQWRAP_SANITIZED' in process.env && 'needs a build without sanitizers' },
  (t) => {
    const place = Place.talking(t);
    for (const make of ['seal', 'wrap -a']) {
      place.expect(
        `ulimit -d 24000; head -c 50000000 /dev/zero | alice ${make} -r bob | bob open | wc -c`,
        { stdout: '50000000\n', stderr: /^pqwrap: from/ },
      );
    }
  },
);

test('inspect needs no home, and reports each object', (t) => {
  const place = Place.pair(t);
  place.must('echo hi | alice seal -r bob -o sealed; echo hi | alice wrap -r bob -a -o wrapped');
  place.expect('pqwrap inspect sealed', {
    stdout:
      'kind: sealed\nsize: 1111 bytes\nplaintext: 3 bytes\n' +
      `recipient: ml-kem-768, fingerprint ${place.fingerprint('bob').slice(0, 4)}...\n`,
  });
  place.expect('cat bob.card wrapped | pqwrap inspect --json', {
    stdout: /^{"kind":"card","kem":"ml-kem-768",.*"name":"Bob".*\n{"kind":"wrapped",.*\n$/,
  });
  place.expect('head -c 100 sealed | pqwrap inspect', refusal(1, /cut/));
  const long = place.json('head -c 9000000 /dev/zero | alice seal -r bob | pqwrap inspect --json');
  assert.partialDeepStrictEqual(long, { kind: 'sealed-stream', plaintext_size: 9_000_000 });
});

test('with --from, our own sealed message in a chat is skipped too', (t) => {
  const place = Place.talking(t);
  place.must('{ echo mine | bob seal -r alice -a; echo hello | alice wrap -r bob -a; } > chat');
  place.expect('bob open --from alice chat', { stdout: 'hello\n', stderr: /skipped number 1/ });
});

test('text in Windows-1252 may start with a byte that starts messages too', (t) => {
  const place = Place.talking(t);
  const chat = String.raw`{ printf '\x84Hi\x93 '; echo hello | alice wrap -r bob -a; }`;
  place.expect(`${chat} | bob open`, { stdout: 'hello\n', stderr: /from alice/ });
});

test('a file of the wrong kind is refused by its first bytes', (t) => {
  const place = Place.pair(t);
  // The input has no end, so a command that read on would never answer.
  const endless = (start: string): string => `< <({ ${start}; cat /dev/zero; } 2>/dev/null)`;
  const stream = endless('head -c 300000 /dev/zero | alice seal -r bob');
  const unknown = endless(String.raw`printf '\x92'`);
  place.expect(`carol restore ${stream}`, refusal(1, /not a backup/));
  place.expect(`carol restore ${unknown}`, refusal(1, /unknown kind/));
  place.expect(`pqwrap inspect ${unknown}`, refusal(1, /unknown kind/));
});

test('a card after -r, and binary that was saved as text, get the option that helps', (t) => {
  const place = Place.pair(t);
  const advice = /pqwrap seal -R bob.card/;
  place.expect('alice seal -r bob.card', refusal(2, /no contact/, advice));
  place.expect('alice wrap -r bob -r bob.card', refusal(2, /no contact/, advice));
  place.expect('carol seal -r bob.card', refusal(3, /no identity/, advice));

  place.must('seq 5000 | alice wrap -r bob -o message');
  const message = place.read('message');
  const latin1 = message.toString('latin1');
  for (const saved of [
    message.toString(),
    latin1,
    Buffer.from(`\ufeff${latin1}`, 'utf16le'),
    Buffer.from(latin1.replaceAll('\n', '\r\n'), 'latin1'),
  ]) {
    place.write('saved', saved);
    place.expect('bob open saved', refusal(1, /./, /saved as text.*-a/));
  }
});

test('seal takes contacts and cards together, and each device once', (t) => {
  const place = Place.pair(t);
  place.person('carol', 'Carol');
  for (const size of [3, 300_000]) {
    place.write('plain', randomBytes(size));
    place.must('alice seal -r bob -R carol.card -R bob.card -o sealed --force plain');
    place.must('bob open sealed | cmp - plain; carol open sealed | cmp - plain');
    place.expect('pqwrap inspect sealed | grep -c recipient', { stdout: '2\n' });
  }
});
