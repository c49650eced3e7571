import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { test } from 'node:test';
import { binary, Place, refusal } from './place.ts';

const commands =
  `init chat card add verify wrap seal open inspect contacts status accept policy rename
  reset remove link retire backup restore passphrase help`.split(/\s+/);
const manual = path.join(path.dirname(binary), '../cli');

function lacking(program: string): string | false {
  return (
    spawnSync('sh', ['-c', `command -v ${program}`]).status !== 0 && `needs ${program} installed`
  );
}

test('every command has help, with examples that fit the syntax', (t) => {
  const place = new Place(t);
  const overview = place.must('pqwrap --help');
  assert.deepEqual(overview.match(/(?<=^ {2})(?!pqwrap)[a-z]+/gm), commands);
  for (const command of commands) {
    const help = place.must(`pqwrap ${command} --help`);
    place.expect(`pqwrap help ${command}`, { stdout: help });
    const examples = help.split(/^Examples?:\n/m)[1]?.match(/pqwrap .*/g) ?? [];
    assert.ok(examples.length > 0, command);
    for (const example of examples) place.expect(`${example} --help`, { stdout: help });
    for (const line of help.split('\n')) assert.ok(line.length <= 80, line);
  }
  place.expect('pqwrap --version', { stdout: /^pqwrap \d+\.\d+\.\d+\n$/ });
});

test('a wrong command line gets a line, a hint and status 2', (t) => {
  const place = new Place(t);
  const cases: [string, RegExp, RegExp][] = [
    ['', /command is missing/, /--help/],
    ['warp', /no command warp/, /did you mean wrap/],
    ['decrypt', /no command/, /did you mean open/],
    ['help opne', /no command/, /did you mean open/],
    ['wrap --armour', /no option --armour/, /did you mean --armor/],
    ['-r bob wrap', /no option -r before the command/, /./],
    ['wrap', /whom/, /usage: pqwrap wrap/],
    ['wrap -r', /--recipient needs a value/, /usage/],
    ['seal', /whom/, /usage/],
    ['seal -R -', /both a card and the message/, /usage/],
    ['open a b', /too many/, /usage/],
    ['open -o a -o b', /twice/, /usage/],
    ["card -o ''", /empty/, /usage/],
    ["--home '' init --no-passphrase", /empty/, /usage/],
    ['rename bob', /NEW is missing/, /usage/],
    ['card --days soon', /whole number/, /usage/],
    ['--passphrase-file a --passphrase-command b card', /exclude/, /usage/],
    ['init --no-passphrase --passphrase-file a', /exclude/, /usage/],
    ['init', /no terminal/, /--no-passphrase/],
  ];
  for (const [words, cause, hint] of cases)
    place.expect(`pqwrap ${words}`, refusal(2, cause, hint));
  place.expect('pqwrap init --kem rsa --no-passphrase', refusal(2, /./));
  place.expect('ls homes/user');
});

test('a passphrase given as an argument is neither taken nor shown', (t) => {
  const { status, stderr } = new Place(t).run('pqwrap init --passphrase=hunter2');
  assert.equal(status, 2);
  assert.doesNotMatch(stderr, /hunter2/);
});

test('with --json, an error is an object with its code', (t) => {
  const place = new Place(t);
  const error = (code: string): RegExp => new RegExp(`^{"error":{"code":"${code}",.*}}\n$`);
  place.expect('pqwrap --json nonsense', { status: 2, stderr: error('invalid_argument') });
  place.expect('pqwrap status --json', { status: 3, stderr: error('no_home') });
  place.expect('echo hi | pqwrap inspect --json', { status: 1, stderr: error('malformed') });
});

test('names of files reach the terminal without control characters', (t) => {
  new Place(t).expect(String.raw`pqwrap inspect $'a\e[2J\n\xc2\x9b\xff'`, {
    status: 3,
    stderr:
      String.raw`pqwrap: cannot open 'a\x1b[2J\x0a\xc2\x9b\xff': no such file or directory` + '\n',
  });
});

test('the man page covers every command, without warnings', { skip: lacking('groff') }, (t) => {
  const { stdout, stderr } = new Place(t).run(
    `groff -ww -man -Tascii -P-cbou '${manual}/pqwrap.1'`,
  );
  assert.equal(stderr, '');
  for (const command of commands) assert.ok(stdout.includes(`pqwrap ${command}`), command);
});

const completions: [string, string[]][] = [
  ['pqwrap wr', ['wrap']],
  ['pqwrap --home card op', ['open']],
  ['pqwrap open --ver', ['--verified', '--version']],
  ['pqwrap init --kem x', ['x-wing']],
  ['pqwrap policy bob req', ['require']],
  ['pqwrap open bob.c', ['bob.card']],
  ['pqwrap --home homes/alice wrap -r b', ['bob']],
  ['pqwrap --home homes/alice verify b', ['bob']],
];

/** With a contact whose name would make a file, if a shell expanded it. */
function placeToComplete(place: Place): Place {
  place.person('eve', 'Eve');
  place.must(`alice add '$(touch expanded)' eve.card`);
  return place;
}

test('bash completes commands, options, files and contacts', (t) => {
  const place = placeToComplete(Place.pair(t));
  for (const [line, offers] of completions) {
    const script = `set +e; . '${manual}/pqwrap.bash'; COMP_WORDS=(${line})
      COMP_CWORD=${line.split(' ').length - 1}; _pqwrap; echo "\${COMPREPLY[*]}"`;
    place.expect(script, { stdout: `${offers.join(' ')}\n` });
  }
});

test('fish completes the same', { skip: lacking('fish') }, (t) => {
  const place = placeToComplete(Place.pair(t));
  for (const [line, offers] of completions) {
    const script = `fish -Nc 'source "${manual}/pqwrap.fish"; complete -C "${line}"' | cut -f1`;
    place.expect(script, { stdout: `${offers.join('\n')}\n` });
  }
});

test('zsh completes the same', { skip: lacking('zsh'), timeout: 120_000 }, async (t) => {
  const place = placeToComplete(Place.pair(t));
  place.write(
    'homes/user/.zshrc',
    `fpath=('${manual}' $fpath); autoload compinit; compinit -u -D; PS1='ready> '
     show() { print "<$BUFFER>"; zle send-break }; zle -N show; bindkey '^T' show`,
  );
  const terminal = place.terminal('exec zsh -d -i');
  for (const [line, offers] of completions.filter(([, all]) => all.length === 1)) {
    await terminal.answer('ready> ', `${line}\t\x14`);
    await terminal.answer(`<${line.replace(/\S+$/, offers.join())}`, '');
  }
  await terminal.answer('ready> ', 'test ! -e expanded; exit\n');
  await terminal.end();
});

test('no library is loaded from the working folder', (t) => {
  const place = new Place(t);
  for (const name of ['libc.so.6', 'libsqlite3.so.0']) place.write(name, 'a received file');
  place.expect('pqwrap --version', { stdout: /^pqwrap \d/ });
});
