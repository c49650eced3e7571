// A seeded conversation over a bad network, where one side may be rolled back.
import assert from 'node:assert/strict';

import { H, u32, type Bytes } from './notation.ts';
import { recover, type Scenario, type Side } from './scenarios.ts';

const AFTER_ROLLBACK = ['out_of_step', 'unknown_session'];

interface Letter {
  to: Side;
  text: string;
  message: Bytes;
  opened: boolean;
}

function deliver(letter: Letter, rollbacks: boolean): void {
  const outcome = letter.to.receive(letter.message);
  if ('text' in outcome) {
    assert.equal(outcome.text, letter.text);
    assert.ok(rollbacks || !letter.opened, 'a message opened twice');
    letter.opened = true;
  } else if (!rollbacks || !AFTER_ROLLBACK.includes(outcome.error)) {
    assert.equal(outcome.error, 'already_opened');
    assert.ok(letter.opened, 'a new message passed for a duplicate');
  }
}

/** Each call of the result gives a number below its argument. */
export function seededDraws(seed: number): (limit: number) => number {
  let draws = 0;
  return (limit) => Buffer.from(H(u32(seed), u32(draws++))).readUInt32BE() % limit;
}

/** Without rollbacks, every message that arrives must open, once. */
export function chaos(seed: number, rollbacks: boolean): Scenario {
  return (a, b) => {
    const below = seededDraws(seed);
    const inFlight: Letter[] = [];
    const fragile = below(2) === 0 ? a : b;
    fragile.save();
    for (let turn = 0; turn < 80; turn++) {
      const [side, other] = below(2) === 0 ? [a, b] : [b, a];
      const action = below(100);
      if (action < 42) {
        const text = `turn ${turn}`;
        inFlight.push({ to: other, text, message: side.send(text), opened: false });
      } else if (action < 90 && inFlight.length > 0) {
        const index = below(inFlight.length);
        const [isLost, comesAgain] = [below(8) === 0, below(8) === 0];
        const letter = comesAgain ? inFlight[index] : inFlight.splice(index, 1)[0];
        if (letter && !isLost) deliver(letter, rollbacks);
      } else if (action >= 90 && rollbacks) {
        if (action < 95) fragile.save();
        else fragile.restore();
      }
    }
    // A rollback shows only once the sender has used up the keys of its lost frames.
    recover(a, b, rollbacks ? 20 : 3);
  };
}
