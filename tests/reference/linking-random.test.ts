// Both implementations hear the same random statements, and must agree on every fact of D5 after
// each. PQWRAP_INTEROP_SEEDS sets the number of histories.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { parseCard } from './card.ts';
import { keyOf, Level, newContact, newKey } from './contact.ts';
import { seededDraws } from './chaos.ts';
import { H, join, u32, utf8 } from './notation.ts';
import { attempt, contentsOf, link, NativeParty, ReferenceParty, type Party } from './party.ts';
import { encodeStatements, MOST } from './roster.ts';

const SEEDS = Number(process.env.PQWRAP_INTEROP_SEEDS ?? 3);
const TURNS = 40;

/** Alice's devices, which say anything at all, and two of Bob's in each implementation. */
class History {
  readonly #log: string[] = [];
  readonly #below: (limit: number) => number;
  readonly #speakers: ReferenceParty[];
  readonly #native = [new NativeParty('Bob'), new NativeParty('Bob too')];
  readonly #reference = [new ReferenceParty('Bob'), new ReferenceParty('Bob too')];
  /** What each speaker has last said, from which its next words differ by a little. */
  readonly #rosters = new Map<Party, Map<ReferenceParty, 'vouched' | 'retired'>>();

  constructor(seed: number) {
    this.#below = seededDraws(seed);
    this.#speakers = Array.from({ length: 5 }, (_, index) => {
      const half = H(u32(seed), u32(index));
      return new ReferenceParty(`Alice ${index}`, 'ml-kem-768', join(half, half));
    }).sort((a, b) => (a.id < b.id ? -1 : 1));

    // Outside Signal, only a bundle can pin a key on first use.
    const [first, ancestor] = [this.#pick(this.#speakers), new ReferenceParty('Old Bob')];
    const own = this.#pick([Level.firstUse, Level.accepted, Level.verified]);
    const key = { ...newKey(first.id), ...parseCard(first.card), own };
    ancestor.device.change(({ contacts }) =>
      contacts.push({ ...newContact('alice'), keys: [key] }),
    );
    for (const bob of [...this.#native, ...this.#reference]) {
      bob.link(ancestor.prepareLink(bob.card).bundle);
    }
    this.#log.push(`${this.#number(first.id)} starts at level ${own}`);
  }

  takeTurn(): void {
    const [action, which] = [this.#below(100), this.#below(3) % 2];
    const speaker = this.#pick(this.#speakers);
    const act = (name: string, work: (bob: Party, other: Party) => unknown) => {
      this.#compare(`${name} ${this.#number(speaker.id)}`, which, work);
    };
    if (action < 75) this.#converse(which);
    else if (action < 81) act('add', (bob) => bob.add('alice', speaker.card));
    else if (action < 89) act('verify', (bob) => bob.verify('alice', speaker.id));
    else if (action < 93) act('remove', (bob) => this.#remove(bob, speaker));
    else this.#compare('take a bundle', which, (bob, other) => link(other, bob));
  }

  #remove(bob: Party, speaker: ReferenceParty): void {
    bob.remove('alice', speaker.id);
    speaker.device.forgetPeer(bob.id);
  }

  /** Bob writes, which starts sessions and acknowledges. Then one who has a session speaks. */
  #converse(which: number): void {
    this.#compare('write', which, (bob) => {
      const messages = bob.write('alice');
      return this.#speakers.map(({ device }) =>
        messages
          .map((message) => attempt(() => device.openEntry(message).said?.ids ?? []))
          .filter((outcome) => typeof outcome !== 'string'),
      );
    });
    const { id } = this.#reference[which] ?? assert.fail();
    const able = this.#speakers.filter(({ device }) => device.state.peers.has(id));
    if (able.length === 0) return;
    const speaker = this.#pick(able);
    const words = this.#changeMind(speaker);
    this.#compare(`${this.#number(speaker.id)} ${words}`, which, (bob) =>
      bob.open(speaker.device.wrap(parseCard(bob.card).identity, utf8('hello'))),
    );
  }

  #changeMind(speaker: ReferenceParty): string {
    const roster = this.#rosters.get(speaker) ?? new Map<ReferenceParty, 'vouched' | 'retired'>();
    this.#rosters.set(speaker, roster);
    roster.delete(this.#pick(this.#speakers));
    for (let changes = 0; changes < 2; changes++) {
      roster.set(this.#pick(this.#speakers), this.#below(7) === 0 ? 'retired' : 'vouched');
    }
    const having = (kind: string) => this.#speakers.filter((each) => roster.get(each) === kind);
    const [vouched, retired] = [having('vouched'), having('retired')];
    const shown = vouched.filter(() => this.#below(4) > 0).slice(0, MOST.siblings);
    const ids = (parties: Party[]) => parties.map(({ id }) => id);
    speaker.device.forcedStatements = encodeStatements({
      vouched: ids(vouched),
      retired: ids(retired),
      siblings: shown.map(({ card }) => parseCard(card)),
      ids: [],
    });
    const list = (parties: Party[]) =>
      ids(parties)
        .map((id) => this.#number(id))
        .join();
    return `vouches [${list(vouched)}], shows [${list(shown)}], retires [${list(retired)}]`;
  }

  #compare(event: string, which: number, work: (bob: Party, other: Party) => unknown): void {
    this.#log.push(`at Bob ${which}: ${event}`);
    const [native, reference] = [this.#native, this.#reference].map((bobs) => {
      const [bob, other] = [bobs[which] ?? assert.fail(), bobs[1 - which] ?? assert.fail()];
      const outcome = attempt(() => work(bob, other));
      return { outcome, facts: event === 'write' ? [] : this.#facts(bob) };
    });
    const story = [...this.#log, 'C++', native, 'reference', reference];
    assert.deepEqual(native, reference, JSON.stringify(story, null, 1));
  }

  #facts(bob: Party): string[] {
    const { contacts } =
      bob instanceof ReferenceParty ? bob.device.state.directory : contentsOf(bob);
    return contacts.flatMap((contact) => [
      `${contact.name}${contact.disputed ? ', disputed' : ''}`,
      ...this.#speakers.flatMap(({ id }) => {
        const key = keyOf(contact, id);
        if (!key) return [];
        const list = (ids: string[]) => ids.map((each) => this.#number(each)).join();
        const flags = (['identity', 'prekey', 'proved', 'ousted', 'removed'] as const).filter(
          (flag) => key[flag],
        );
        const levels = `own ${key.own} lent ${key.lent} depth ${key.lent > 0 ? key.depth : 0}`;
        const lists = `vouched by [${list(key.vouchedBy)}] retired by [${list(key.retiredBy)}]`;
        return `${this.#number(id)}: ${levels} ${lists} ${flags.join(' ')}`;
      }),
    ]);
  }

  #number(id: string): number {
    return this.#speakers.findIndex((speaker) => speaker.id === id);
  }

  #pick<T>(choices: T[]): T {
    return choices[this.#below(choices.length)] ?? assert.fail();
  }
}

for (let seed = 0; seed < SEEDS; seed++) {
  test(`both draw the same conclusions from history ${seed}`, () => {
    const history = new History(seed);
    for (let turn = 0; turn < TURNS; turn++) history.takeTurn();
  });
}
