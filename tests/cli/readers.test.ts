// A message's key is given up only once its plaintext has reached a reader.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test, type TestContext } from 'node:test';
import { binary, Place, refusal } from './place.ts';

const opens = { stdout: 'hello\n', stderr: 'pqwrap: from alice (pinned)\n' };
const spent = refusal(5, /already/);

function withMessage(t: TestContext): Place {
  const place = Place.talking(t);
  place.must('echo hello | alice wrap -r bob -o message');
  return place;
}

/** Opens the message into a socket, and gives its other end, from which nothing has been read. */
async function openIntoSocket(t: TestContext, place: Place, where: net.ListenOptions) {
  const server = net.createServer({ pauseOnConnect: true }).listen(where);
  t.after(() => server.close());
  await once(server, 'listening');
  const address = server.address();
  assert.ok(address !== null);
  const ours =
    typeof address === 'string' ? net.connect(address) : net.connect(address.port, address.address);
  const [[reader]] = (await Promise.all([once(server, 'connection'), once(ours, 'connect')])) as [
    [net.Socket],
    unknown,
  ];
  t.after(() => reader.destroy());
  const child = spawn(binary, ['--home', 'homes/bob', 'open', '--json', 'message'], {
    cwd: place.folder,
    stdio: ['ignore', ours, 'pipe'],
  });
  ours.destroy();
  const ended = Promise.all([text(child.stderr), once(child, 'exit')]);
  return { reader, outcome: ended.then(([stderr]) => ({ status: child.exitCode, stderr })) };
}

const localSocket = (place: Place) => ({ path: path.join(place.folder, 'homes/socket') });

test('a reader that leaves without reading costs no message', (t) => {
  const place = withMessage(t);
  // It waits until the plaintext is in the pipe.
  const reader = '{ until read -t 0; do sleep 0.01; done; }';
  place.expect(`bob open message | ${reader}`, refusal(3, /broken pipe/));
  place.expect('bob open message', opens);
  place.expect('bob open message', spent);
});

test('a reader that first waits for the command to end gets the text, and the keys stay', (t) => {
  const place = Place.talking(t);
  place.must('for n in 1 2 3; do echo $n | alice wrap -r bob -a; done > chat');
  const script =
    '{ bob open chat; touch ended; } | { until [ -e ended ]; do sleep 0.05; done; cat; }';
  place.expect(script, { stdout: '1\n2\n3\n', stderr: /has not taken.*kept/, touches: ['ended'] });
  place.expect('bob open chat', { stdout: '1\n2\n3\n', stderr: /^(.*from alice.*\n){3}$/ });
});

test('a socket that is read spends the key', async (t) => {
  const place = withMessage(t);
  const { reader, outcome } = await openIntoSocket(t, place, localSocket(place));
  assert.equal(await text(reader), 'hello\n');
  assert.match((await outcome).stderr, /"key_kept":false/);
  place.expect('bob open message', spent);
});

test('a socket that is not read, or that cannot tell, keeps the key', async (t) => {
  const place = withMessage(t);
  for (const where of [localSocket(place), { host: '127.0.0.1', port: 0 }]) {
    const { status, stderr } = await (await openIntoSocket(t, place, where)).outcome;
    assert.equal(status, 0);
    assert.match(stderr, /"key_kept":true/);
  }
  place.expect('bob open message', opens);
});

test('a socket that is closed unread is a failure, and keeps the key', async (t) => {
  const place = withMessage(t);
  const { reader, outcome } = await openIntoSocket(t, place, localSocket(place));
  // This one inherits the reading end, and waits until the plaintext is in it.
  const leaver = spawn('bash', ['-c', 'until read -t 0; do sleep 0.01; done'], {
    stdio: [reader, 'ignore', 'ignore'],
  });
  reader.destroy();
  await once(leaver, 'exit');
  assert.equal((await outcome).status, 3);
  place.expect('bob open message', opens);
});

test('--keep lets one look, also after later messages, and says how long the key stays', (t) => {
  const place = Place.pair(t);
  place.must('mkdir photos; head -c 300000 /dev/zero > photos/one');
  place.must('tar -cf - photos | alice wrap -r bob -o message');
  const look = { stdout: 'photos/\nphotos/one\n', stderr: /from alice.*\nhint: .*key stays until/ };
  place.expect('bob open --keep message | tar t', look);
  place.must(`for n in 1 2 3; do
    echo $n | alice wrap -r bob | bob open; echo $n | bob wrap -r alice | alice open; done`);
  place.expect('bob open --keep message | tar t', look);
  place.must('bob open message | tar t');
  place.expect('bob open --keep message', spent);
});
