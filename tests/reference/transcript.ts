// Records and replays the format of docs/transcripts/README.md.
import assert from 'node:assert/strict';

import { shake256 } from '@noble/hashes/sha3.js';

import { encodeCard, fingerprint, safetyNumber } from './card.ts';
import { DAY, ReferenceDevice } from './device.ts';
import { keyPair, type Kem } from './kem.ts';
import { H, hex, Reader, Rejected, unhex, utf8, type Bytes, type Random } from './notation.ts';
import { ReferenceSide } from './reference-side.ts';
import type { Outcome } from './scenarios.ts';
import type { TimedScenario, TimedSide } from './timed-scenarios.ts';

const TIME = 1_800_000_000;

type Index = 0 | 1;

interface Seeds {
  name: string;
  kem: Kem;
  identitySeed: string;
  prekeySeed: string;
  prekeyExpiry: number;
  cardPrekeySeed: string;
  cardPrekeyExpiry: number;
}

type Action = { device: Index } & (
  | { do: 'send'; context: string; content: string }
  | { do: 'receive'; from: number; flip?: number; context: string }
  | { do: 'save' | 'restore' }
  | { do: 'rekey-interval'; frames: number }
  | { do: 'wait'; days: number }
);

interface Result {
  error?: string;
  content?: string;
  confirmed?: boolean;
  size?: number;
  sha256?: string;
  message?: string;
}

type Step = Action & { random?: string; expect?: Result };

export interface Transcript {
  time: number;
  devices: (Seeds & { fingerprint: string; safetyLine: string; cardSha256: string })[];
  steps: Step[];
}

export interface Plan {
  name: string;
  scenario: TimedScenario;
  /** What is left of both devices' prekeys. With less than 30, a device makes the next. */
  prekeyDays?: number;
  kems?: [Kem, Kem];
  /** The second device's card bears a prekey that it no longer has, with these days left. */
  staleCard?: number;
  /** Gives each message in full, beside its hash. */
  inFull?: boolean;
}

function deviceOf(seeds: Seeds, now: number) {
  const { name, kem } = seeds;
  const prekey = { seed: unhex(seeds.prekeySeed), expiry: seeds.prekeyExpiry };
  const device = new ReferenceDevice({ name, kem, seed: unhex(seeds.identitySeed), prekey, now });
  const key = keyPair(kem, unhex(seeds.cardPrekeySeed)).publicKey;
  const { identity } = device;
  const card = encodeCard({ identity, prekey: { key, expiry: seeds.cardPrekeyExpiry } });
  const facts = {
    fingerprint: hex(fingerprint(identity)),
    safetyLine: safetyNumber(identity, identity)[0]?.digits ?? '',
    cardSha256: hex(H(card)),
  };
  return { device, card, described: { ...seeds, ...facts } };
}

/** Performs actions on two reference devices, and writes down what comes of them. */
class Stage {
  readonly transcript: Transcript;
  /** By step. */
  readonly messages: Bytes[] = [];
  readonly #sides: [ReferenceSide, ReferenceSide];

  constructor(time: number, first: Seeds, second: Seeds) {
    const [a, b] = [deviceOf(first, time), deviceOf(second, time)];
    this.#sides = [new ReferenceSide(a.device, b.card), new ReferenceSide(b.device, a.card)];
    this.transcript = { time, devices: [a.described, b.described], steps: [] };
  }

  perform(action: Action, random: Random, inFull: boolean): Result | undefined {
    const side = this.#sides[action.device];
    let drawn = '';
    side.device.random = (size) => {
      const bytes = random(size);
      drawn += hex(bytes);
      return bytes;
    };
    const expect = this.#act(side, action, inFull);
    this.transcript.steps.push({ ...action, ...(expect && { random: drawn, expect }) });
    return expect;
  }

  #act(side: ReferenceSide, action: Action, inFull: boolean): Result | undefined {
    if (action.do === 'send') return this.#send(side, action.content, action.context, inFull);
    if (action.do === 'receive') {
      const outcome = side.receive(this.messages[action.from] ?? assert.fail(), action);
      return 'text' in outcome ? { content: outcome.text, confirmed: outcome.confirmed } : outcome;
    }
    if (action.do === 'rekey-interval') side.setRekeyInterval(action.frames);
    else if (action.do === 'wait') side.wait(action.days);
    else side[action.do]();
    return undefined;
  }

  #send(side: ReferenceSide, content: string, context: string, inFull: boolean): Result {
    try {
      const message = side.send(content, context);
      this.messages[this.transcript.steps.length] = message;
      const summary = { size: message.length, sha256: hex(H(message)) };
      return inFull ? { ...summary, message: hex(message) } : summary;
    } catch (error) {
      if (error instanceof Rejected) return { error: error.code };
      throw error;
    }
  }
}

function recordingSide(stage: Stage, device: Index, random: Random, inFull: boolean): TimedSide {
  const perform = (action: Action): Result => stage.perform(action, random, inFull) ?? {};
  return {
    send(content, context = '') {
      const { error } = perform({ device, do: 'send', context, content });
      if (error !== undefined) throw new Rejected(error);
      return stage.messages.at(-1) ?? assert.fail();
    },
    receive(message, options): Outcome {
      const from = stage.messages.indexOf(message);
      const result = perform({ device, do: 'receive', from, context: '', ...options });
      const { error, content: text = '', confirmed = false } = result;
      return error === undefined ? { text, confirmed } : { error };
    },
    save: () => void perform({ device, do: 'save' }),
    restore: () => void perform({ device, do: 'restore' }),
    setRekeyInterval: (frames) => void perform({ device, do: 'rekey-interval', frames }),
    wait: (days) => void perform({ device, do: 'wait', days }),
  };
}

function makeSeeds(
  name: string,
  kem: Kem,
  random: Random,
  days: number,
  staleCard?: number,
): Seeds {
  const [identitySeed, prekeySeed] = [hex(random(64)), hex(random(64))];
  const prekeyExpiry = TIME + days * DAY;
  const cardPrekeySeed = staleCard === undefined ? prekeySeed : hex(random(64));
  const cardPrekeyExpiry = staleCard === undefined ? prekeyExpiry : TIME + staleCard * DAY;
  return { name, kem, identitySeed, prekeySeed, prekeyExpiry, cardPrekeySeed, cardPrekeyExpiry };
}

/** All its randomness comes from the plan's name. */
export function record(plan: Plan): Transcript {
  const { kems = ['ml-kem-768', 'ml-kem-768'], inFull = false, prekeyDays = 60 } = plan;
  const stream = shake256.create().update(utf8(plan.name));
  const random: Random = (size) => stream.xof(size);
  const alice = makeSeeds('Alice', kems[0], random, prekeyDays);
  const bob = makeSeeds('Bob', kems[1], random, prekeyDays, plan.staleCard);
  const stage = new Stage(TIME, alice, bob);
  plan.scenario(recordingSide(stage, 0, random, inFull), recordingSide(stage, 1, random, inFull));
  return stage.transcript;
}

/** Works out every result again, from the transcript's seeds, actions and random bytes alone. */
export function replay({ time, devices: [first, second], steps }: Transcript): Transcript {
  assert.ok(first && second);
  const stage = new Stage(time, first, second);
  for (const { random = '', expect, ...action } of steps) {
    const supply = new Reader(unhex(random));
    stage.perform(action, (size) => supply.take(size), expect?.message !== undefined);
  }
  return stage.transcript;
}
