// File systems that fail, or lack a feature, played by strace.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { Place, refusal } from './place.ts';

// Only root may look into a process that has turned off core dumps, and LeakSanitizer traces too.
const canTrace =
  process.getuid?.() === 0 &&
  !('PQWRAP_SANITIZED' in process.env) &&
  spawnSync('strace', ['-o', '/dev/null', 'true']).status === 0;
const options = { skip: !canTrace && 'needs strace, as root, and a build without sanitizers' };

const traced = (flags: string): string =>
  `strace -D --quiet=all -o homes/trace ${flags} pqwrap --home homes/bob`;

test('the plaintext and its folder reach the disk before the home changes', options, (t) => {
  const place = Place.talking(t);
  place.must('echo hi | alice wrap -r bob -o message');
  place.must(`${traced('-y -e trace=write,pwrite64,fsync,linkat')} open -o out message`);
  const trace = place.read('homes/trace').toString();
  const steps = [/write\(.*"hi\\n"/, /fsync\(/, /linkat\(.*"out"/, /fsync\(\d+<[^#]*-cli-\w+>\)/];
  const order = new RegExp(steps.map((step) => step.source).join('([^]*?)') + '[^]*pwrite64.*-wal');
  assert.match(trace, order);
  assert.doesNotMatch(order.exec(trace)?.slice(1).join() ?? '', /pqwrap\.db/);
});

test('a failed sync of the folder, or of standard output, spends nothing', options, (t) => {
  const place = Place.talking(t);
  place.must('echo hi | alice wrap -r bob -o message; touch redirected');
  const failing = (path: string): string => traced(`-P ${path} -e inject=fsync:error=EIO`);
  const failure = refusal(3, /input\/output error/);
  place.expect(`${failing('.')} open -o out message`, { ...failure, touches: ['out'] });
  place.expect(`${failing('redirected')} open message > redirected`, {
    ...failure,
    touches: ['redirected'],
  });
  place.expect('bob open message', { stdout: 'hi\n', stderr: /from alice/ });
});

test('without unnamed files, a temporary one is renamed or removed', options, (t) => {
  const place = Place.talking(t);
  const bob = traced('-P ./ -e inject=openat:error=EOPNOTSUPP:when=1');
  place.must('head -c 4000000 /dev/zero | alice wrap -r bob -o message; mkfifo homes/pipe');
  place.expect(`head -c 3000000 message 2>/dev/null | ${bob} open -o out`, refusal(1, /cut/));
  place.expect(
    `${bob} open -o out homes/pipe & exec 3> homes/pipe
     head -c 3000000 message >&3; ls -A | grep -c pqwrap-; kill $!; wait $! 2>/dev/null`,
    { status: 143, stdout: '1\n' },
  );
  place.expect(`${bob} open -o out message; stat -c '%a %s' out`, {
    stdout: '600 4000000\n',
    stderr: /from alice/,
    touches: ['out'],
  });
});
