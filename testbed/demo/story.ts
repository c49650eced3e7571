import { pqwrap, withDevice } from '../pqwrap-layer.ts';
import type { Testbed } from '../testbed.ts';
import { sendAttachment, sendSealed, sendText } from './exchange.ts';
import type { Plan } from './exchange.ts';
import type { DemoOptions } from './options.ts';
import type { Screen } from './screen.ts';

/** Throws at the first thing that is not as it should be. */
export async function tellStory(bed: Testbed, options: DemoOptions, screen: Screen): Promise<void> {
  const { text, file, mode, stockSender } = options;
  const layer = pqwrap({ mode });
  screen.begin(options);
  const [alice, bob] = await Promise.all([
    bed.addUser('Alice', { layer: stockSender ? undefined : layer, ownProcess: true }),
    bed.addUser('Bob', { layer, ownProcess: true }),
  ]);
  const usual = { sealedSender: true, clients: 'wrapped', phones: 'stock' } as const;
  const toBob: Plan = { ...usual, from: alice, to: bob };
  const toAlice: Plan = { ...usual, from: bob, to: alice };
  const say = async (how: string, plan: Plan, body: string) => {
    screen.show(how, await sendText(bed, plan, body));
  };

  // Alice's card rides on her text, and Bob's on the receipt for it.
  await say('swapping cards', { ...toBob, clients: 'stock' }, 'Hi Bob! Do you have pqwrap too?');
  await say('sealed sender', toBob, text);
  await say('sealed sender', toAlice, 'Got it. Nobody else did?');
  await say('named sender', { ...toBob, sealedSender: false }, 'Only our phones, so far.');
  await say('named sender', { ...toAlice, sealedSender: false }, 'Then send me that picture.');
  screen.show('an attachment', await sendAttachment(bed, toBob, file));
  screen.show('sealed whole', await sendSealed(bed, toBob, file));

  withDevice(alice, (device) => device.setPolicy(bob.aci, 'require'));
  await say('policy require', { ...toBob, phones: 'notice' }, 'And this stays off our phones.');
  screen.end();
}
