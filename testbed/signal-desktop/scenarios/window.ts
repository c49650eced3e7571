// The badge, the signs and the panel, in Desktop's own page.
import { badge, sign, walk } from '../../window/journey.ts';
import { PageUser } from '../driver/page-user.ts';
import type { Scenario } from './cast.ts';
import { bodiesOn, converse, deliver, ordinaryText, setPolicy, verify } from './steps.ts';

const journey: Scenario = {
  name: 'journey',
  claim: 'by the window alone: strangers to verified, two refusals, remedies and a changed key',
  async run(cast) {
    const { alice, bob } = await cast.newPair();
    const users = { alice: new PageUser(alice, bob.aci), bob: new PageUser(bob, alice.aci) };
    await users.alice.open();
    await users.bob.open();
    for (const ordinal of ['first', 'second', 'third', 'fourth']) cast.secret(`${ordinal} secret`);
    await walk({
      ...users,
      async replaceBobsKey() {
        await bob.quit();
        bob.deleteHome();
        await bob.install(bob.name);
        await bob.start();
        await users.bob.open();
      },
      settle: () => cast.stage.settle(),
      onPhones: () => Promise.resolve([alice.account, bob.account].flatMap(bodiesOn)),
    });
  },
};

const signs: Scenario = {
  name: 'signs',
  claim: "a change made outside Desktop shows at once, and a message's sign survives a restart",
  async run(cast) {
    // Desktop opens a long conversation at its oldest unread message, and jsdom cannot scroll.
    const { alice, bob } = await cast.newPair();
    await converse(cast.stage, alice, bob);
    verify(alice, bob);
    const user = new PageUser(alice, bob.aci);
    const [open, secret] = [ordinaryText(), cast.secret()];
    await deliver(alice, bob, open);
    await user.read(badge('wrapped'));
    setPolicy(alice, bob.aci, 'require');
    await user.read(badge('verified'));
    await deliver(alice, bob, secret);

    await alice.quit();
    await alice.start();
    await user.open();
    await user.read(sign('wrapped', open));
    await user.read(sign('inside', secret));
  },
};

export const inTheWindow = [journey, signs];
