// pqwrap from Node, against @noble, Node's own ML-KEM, and libsignal without the layer.
import crypto from 'node:crypto';
import { encode, pad, text } from '../../testbed/content.ts';
import { loadLibsignal } from '../../testbed/libsignal.ts';
import type { Libsignal } from '../../testbed/libsignal.ts';
import { Peer } from '../../tests/signal/peer.ts';
import { race, randomPlaintext } from '../race.ts';
import type { Trip } from '../race.ts';
import { mebibyte, messageSize } from '../run.ts';
import type { Bench } from '../run.ts';
import { seedSize, study } from '../study.ts';
import { acquainted } from './devices.ts';

function nobleTrip(): Trip {
  const seed = crypto.randomBytes(seedSize);
  const { seal, open } = study(seed, seed);
  return (plaintext) => open(seal(plaintext));
}

/** The study's construction, with parsed keys. Its parts are not even joined into one message. */
function builtInTrip(): Trip {
  const { publicKey, privateKey } = crypto.generateKeyPairSync('ml-kem-768');
  const nonce = new Uint8Array(12);
  return (plaintext) => {
    const { sharedKey, ciphertext: capsule } = crypto.encapsulate(publicKey);
    const cipher = crypto.createCipheriv('aes-256-gcm', sharedKey, nonce);
    const body = cipher.update(plaintext);
    cipher.final();
    const key = crypto.decapsulate(privateKey, capsule);
    const decipher = crypto.createDecipheriv('aes-256-gcm', key, nonce);
    const opened = decipher.setAuthTag(cipher.getAuthTag()).update(body);
    decipher.final();
    return opened;
  };
}

function sealTrips(bench: Bench, group: string): Record<string, Trip> {
  const { alice, bob } = acquainted();
  const hasKem = 'encapsulate' in crypto;
  if (!hasKem) bench.run.skipped.push(`${group}/built-in: this Node has no ML-KEM`);
  return {
    [`${group}/seal`]: (plaintext) => bob.open(alice.seal('bob', plaintext)).plaintext,
    [`${group}/noble`]: nobleTrip(),
    ...(hasKem && { [`${group}/built-in`]: builtInTrip() }),
  };
}

async function signalTrip(stock: Libsignal, side: 'stock' | 'signal'): Promise<Trip> {
  const alice = new Peer(stock, 'Alice', { onEvent: undefined });
  const bob = new Peer(stock, 'Bob', { onEvent: undefined });
  await alice.meet(bob);
  const { address, store } = alice;
  return async (padded) => {
    const message = await alice[side].signalEncrypt(padded, bob.address, address, store, store);
    return bob.decrypt(alice, message, bob[side]);
  };
}

export async function node(bench: Bench): Promise<void> {
  const { rounds } = bench.run.plan;
  const { alice, bob } = acquainted();
  await race(
    bench,
    { step: 'Node: messages', rounds, tripsPerTurn: 20, plaintext: randomPlaintext(messageSize) },
    {
      ...sealTrips(bench, 'node'),
      'node/wrap': (plaintext) => bob.open(alice.wrap('bob', plaintext)).plaintext,
    },
  );
  const plaintext = randomPlaintext(2 * mebibyte);
  await race(
    bench,
    { step: 'Node: 2 MiB', rounds: rounds / 4, tripsPerTurn: 3, plaintext },
    sealTrips(bench, 'node-bulk'),
  );
}

export async function libsignal(bench: Bench): Promise<void> {
  const stock = await loadLibsignal('0.100');
  const plaintext = () => {
    const body = crypto.randomBytes(messageSize / 2).toString('hex');
    return pad(encode(text(body, { timestamp: BigInt(Date.now()) })));
  };
  await race(
    bench,
    { step: 'libsignal', rounds: bench.run.plan.rounds, tripsPerTurn: 20, plaintext },
    {
      'libsignal/stock': await signalTrip(stock, 'stock'),
      'libsignal/session': await signalTrip(stock, 'signal'),
    },
  );
}
