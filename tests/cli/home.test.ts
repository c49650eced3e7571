import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Place, refusal } from './place.ts';

const card = /^BEGIN PQWRAP CARD\n[0-9A-Za-z\n]+\nEND PQWRAP CARD\n$/;

test('init makes one private home, and never a second over it', (t) => {
  const place = new Place(t);
  place.expect('alice card', refusal(3, /no identity/, /pqwrap init/));
  place.expect('alice init --name Alice --no-passphrase', {
    stderr: /^pqwrap: made the identity \w{32} ml-kem-768 "Alice" in homes\/alice\n$/,
  });
  place.expect('stat -c %a homes/alice', { stdout: '700\n' });
  const status = place.must('alice status');
  place.expect('alice init --no-passphrase', refusal(3, /already/));
  place.expect('alice status', { stdout: status });
  place.expect('chmod 755 homes/alice; alice status', refusal(3, /other/));
});

test('the home is --home, else PQWRAP_HOME, else in the XDG data folder', (t) => {
  const place = new Place(t);
  const homeWith = (start: string): unknown =>
    place.json(`${start} init --no-passphrase --json`).home;
  const xdg = `XDG_DATA_HOME=${place.folder}/xdg`;
  assert.equal(homeWith('PQWRAP_HOME=b pqwrap --home a'), 'a');
  assert.equal(homeWith(`${xdg} PQWRAP_HOME=b pqwrap`), 'b');
  assert.equal(homeWith(`${xdg} pqwrap`), `${place.folder}/xdg/pqwrap`);
  assert.equal(homeWith('pqwrap'), `${place.folder}/homes/user/.local/share/pqwrap`);
});

test('card shows each KEM, and lasts as long as asked', (t) => {
  const place = new Place(t);
  for (const kem of ['ml-kem-768', 'ml-kem-1024', 'x-wing']) {
    place.must(`pqwrap --home homes/${kem} init --kem ${kem} --no-passphrase`);
    place.expect(`pqwrap card --home homes/${kem}`, { stdout: card });
    assert.equal(place.json(`pqwrap card --home homes/${kem} | pqwrap inspect --json`).kem, kem);
  }
  const long = place.json('pqwrap card --home homes/x-wing --days 400 | pqwrap inspect --json');
  assert.ok(Date.parse(long.expires as string) > Date.now() + 399 * 86_400_000);
  place.expect('pqwrap card --home homes/x-wing --days 99999 -o card', refusal(2, /./));
});

test('a passphrase comes from a file or a command, however its line ends', (t) => {
  const place = new Place(t);
  place.write('plain', 'correct hörse');
  place.write('windows', '\ufeffcorrect hörse\r\nnotes\r\n');
  place.must('alice init --passphrase-file plain');
  place.expect('alice card', refusal(3, /passphrase is needed/, /--passphrase-file/));
  place.expect('alice card --passphrase-command "echo wrong"', refusal(3, /passphrase/));
  place.expect(`alice card --passphrase-command 'echo "correct hörse "'`, refusal(3, /./, /space/));
  place.expect('alice card --passphrase-file windows', { stdout: card });
  place.expect('PQWRAP_PASSPHRASE_COMMAND="cat windows" alice card', { stdout: card });
  place.expect('alice card --passphrase-command "cat plain; exit 1"', refusal(3, /command failed/));
  place.expect('alice card --passphrase-command false', refusal(3, /command failed/));
  place.expect('alice card --passphrase-file absent', refusal(3, /no such file/));
});

test('the passphrase and the message stay apart', (t) => {
  const place = Place.pair(t);
  place.must('alice passphrase --new-passphrase-command "echo secret"');
  const script = 'echo hi | alice --passphrase-command "cat; echo secret" seal -r bob | bob open';
  place.expect(script, { stdout: 'hi\n', stderr: /anonymous/ });
  place.expect(
    'alice --passphrase-file /dev/stdin seal -r bob <<< secret',
    refusal(2, /from one file/),
  );
});

test('a passphrase file that could be misread is refused', (t) => {
  const place = new Place(t);
  const cases: [string | Buffer, RegExp][] = [
    ['\nsecret\n', /empty/],
    [Buffer.from('\ufeffsecret\r\n', 'utf16le'), /not UTF-8/],
    [Buffer.from('hörse', 'latin1'), /not UTF-8/],
    ['x'.repeat(5000), /too long/],
  ];
  for (const [content, cause] of cases) {
    place.write('file', content);
    place.expect('alice init --passphrase-file file', refusal(2, cause));
  }
  place.expect('ls homes', { stdout: 'user\n' });
});

test('passphrase sets, changes and removes it', (t) => {
  const place = new Place(t);
  place.must('alice init --no-passphrase; echo one > one; echo two > two');
  place.expect('alice passphrase', refusal(2, /no terminal/, /--new-passphrase-file/));
  place.expect('alice card --passphrase-file one', refusal(3, /has no passphrase/));
  place.expect('alice passphrase --new-passphrase-file one', { stderr: /is set/ });
  place.expect('alice passphrase --no-passphrase', refusal(3, /passphrase is needed/));
  place.must('alice passphrase --passphrase-file one --new-passphrase-file two');
  place.expect('alice card --passphrase-file one', refusal(3, /passphrase/));
  place.expect('alice passphrase --passphrase-file two --no-passphrase --json', {
    stdout: '{"has_passphrase":false}\n',
  });
  place.expect('alice card', { stdout: card });
});

test('standard input gives one line to each passphrase, by any of its names', (t) => {
  const place = new Place(t);
  place.must('echo one | alice init --passphrase-file -');
  place.write('both', 'one\ntwo\n');
  for (const [name, source] of [
    ['-', '< both'],
    ['/dev/stdin', '< both'],
    ['/dev/stdin', '< <(cat both)'],
    ['/dev/fd/3', '3< both'],
  ]) {
    const alice = `alice --passphrase-file ${name}`;
    place.must(`${alice} backup --backup-passphrase-file ${name} -o saved --force ${source}
      echo two | bob restore --replace --no-passphrase --backup-passphrase-file - saved
      ${alice} passphrase --new-passphrase-file ${name} ${source}
      tac both | alice --passphrase-file - passphrase --new-passphrase-file -`);
  }
  const oneLine = 'alice --passphrase-file - passphrase --new-passphrase-file - <<< one';
  place.expect(oneLine, refusal(2, /empty/, /one line for each/));
  place.expect('alice --passphrase-file - wrap -r bob < both', refusal(2, /from one file/));
});

test('a backup restores identity, trust and policy, and the conversation goes on', (t) => {
  const place = Place.talking(t);
  const secret = '--backup-passphrase-command "echo secret"';
  place.must('alice verify bob --yes; alice policy bob require');
  place.expect('alice backup -o saved', refusal(2, /no terminal/, /--backup-passphrase-file/));
  place.expect(`alice backup ${secret} -a -o saved`, { touches: ['saved'] });
  place.expect('alice open saved', refusal(1, /backup/, /pqwrap restore/));

  const restore = `restore --no-passphrase ${secret}`;
  place.expect(`alice ${restore} saved`, refusal(3, /already/, /--replace/));
  place.expect(`carol ${restore} bob.card`, refusal(1, /a card, not a backup/));
  place.expect(`carol ${restore.replace('secret', 'wrong')} saved`, refusal(3, /passphrase/));
  place.expect('carol status', refusal(3, /no identity/));
  place.expect(`alice ${restore} --replace saved`, {
    stderr: /restored the identity .*"Alice".*\n.*old computer stops receiving.*pqwrap link/,
  });
  place.expect('alice status bob', { stdout: /"Bob", verified, no confirmed[^]*policy: require/ });
  place.expect('echo back | alice wrap -r bob | bob open', { stdout: 'back\n', stderr: /alice/ });
});

test('the command cannot dump core', (t) => {
  const place = new Place(t);
  const limit = 'grep "core file" /proc/$PPID/limits >&2; echo secret';
  place.expect(`ulimit -c hard; alice init --json --passphrase-command '${limit}'`, {
    stdout: /identity/,
    stderr: /^Max core file size +0 +0 /,
  });
});
