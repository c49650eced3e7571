// What a scenario is given: the stage, two users who are reused, and a judge of leaks.
import { randomBytes } from 'node:crypto';

import { encode } from '../../content.ts';
import type { Account } from '../driver/account.ts';
import type { Desktop } from '../driver/desktop.ts';
import { Impostor } from '../driver/impostor.ts';
import type { Stage } from '../driver/stage.ts';
import { converse, setPolicy, verify } from './steps.ts';

export interface Scenario {
  /** What selects it on the command line. */
  name: string;
  /** What must hold, as a sentence. */
  claim: string;
  /** It leaves Alice or Bob in a state that other scenarios cannot start from. */
  spoils?: boolean;
  run(cast: Cast): Promise<void>;
}

export interface Pair {
  alice: Desktop;
  bob: Desktop;
}

export class Cast {
  readonly stage: Stage;
  #pair: Pair | undefined;
  #secrets: { what: string; bytes: Buffer }[] = [];
  #impostors: Impostor[] = [];

  constructor(stage: Stage) {
    this.stage = stage;
  }

  /** Two users whose phones know each other, and who have not yet exchanged a message. */
  async newPair(): Promise<Pair> {
    const alice = await this.stage.addUser('Alice');
    const bob = await this.stage.addUser('Bob');
    await this.stage.introduce(alice.account, bob.account);
    return { alice, bob };
  }

  /** Two users who have verified each other, with the policy `auto`. Scenarios share them. */
  async pair(): Promise<Pair> {
    if (this.#pair) return this.#pair;
    const { alice, bob } = await this.newPair();
    await converse(this.stage, alice, bob);
    verify(alice, bob);
    return (this.#pair = { alice, bob });
  }

  /** The same two, after Alice has set `require` and Bob's layer has heard of it. */
  async pairUnderRequire(): Promise<Pair> {
    const { alice, bob } = await this.pair();
    setPolicy(alice, bob.aci, 'require');
    await bob.shown(await alice.send(bob.aci, this.secret()));
    return { alice, bob };
  }

  /** A new accepted contact of `user`, who has only a phone. */
  async phoneContact(user: Desktop, name: string): Promise<Account> {
    const account = await this.stage.addAccount(name);
    await this.stage.introduce(user.account, account);
    return account;
  }

  /** The attacker at an account's address. What it can open counts as leaked. */
  impostor(account: Account, name: string): Impostor {
    const impostor = new Impostor(this.stage, account, name);
    this.#impostors.push(impostor);
    return impostor;
  }

  /** A text, new unless it is given, that no phone and no attacker may ever read. */
  secret(text = `secret ${randomBytes(8).toString('hex')}`): string {
    this.#secrets.push({ what: 'text written under require', bytes: Buffer.from(text) });
    return text;
  }

  /** Counts the keys of a sent message's attachments as secrets. */
  async keepKeysSecret(sender: Desktop, timestamp: number): Promise<void> {
    const { attachments = [], bodyAttachment = [] } = await sender.shown(timestamp);
    for (const { key } of attachments.concat(bodyAttachment)) {
      if (key === undefined) throw new Error('the attachment has not been uploaded');
      this.#secrets.push({ what: "an attachment's key", bytes: Buffer.from(key, 'base64') });
    }
  }

  /** Who could read which secret. It asks nothing of the layer under test. */
  async leaks(): Promise<string[]> {
    const views: [string, Uint8Array[]][] = [
      ['the server', this.stage.wiretap.copies().map(({ padded }) => padded)],
    ];
    for (const { name, inbox } of this.stage.accounts) {
      views.push([`${name}'s phone`, inbox.map(encode)]);
    }
    for (const impostor of this.#impostors) {
      views.push([`the attacker in ${impostor.account.name}'s account`, await impostor.read()]);
    }
    const found = this.#secrets.flatMap(({ what, bytes }) =>
      views
        .filter(([, seen]) => seen.some((content) => Buffer.from(content).includes(bytes)))
        .map(([reader]) => `${reader} read ${what}`),
    );
    return [...new Set(found)];
  }

  /** Ends what a scenario started. The shared pair stays, under `auto`, if it is `reusable`. */
  async reset(reusable: boolean): Promise<void> {
    const pair = reusable ? this.#pair : undefined;
    this.#pair = undefined;
    this.#secrets = [];
    for (const impostor of this.#impostors.splice(0)) impostor.home.close();
    await this.stage.killAll(pair && [pair.alice, pair.bob]);
    if (pair) await relax(this.stage, pair);
    this.#pair = pair;
  }
}

/** Sets every policy back to `auto`, and lets each side hear of it. */
async function relax(stage: Stage, { alice, bob }: Pair): Promise<void> {
  const relaxed = [alice, bob].flatMap((user) =>
    user.home((home) => {
      const strict = home.contacts().filter(({ policy }) => policy === 'require');
      for (const { name } of strict) home.setPolicy(name, 'auto');
      return strict;
    }),
  );
  if (relaxed.length > 0) await converse(stage, alice, bob);
}
