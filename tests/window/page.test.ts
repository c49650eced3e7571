// One run of the demo, in which each step starts from where the last has left Alice and Bob.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import type { Contact } from 'pqwrap';
import type { ConversationView } from '../../node/src/desktop/window/protection.ts';
import {
  badge,
  confirmAndClose,
  inPanel,
  openPanel,
  panelButton,
  sign,
} from '../../testbed/window/journey.ts';
import { withDevice } from '../../testbed/pqwrap-layer.ts';
import { MouseUser, openDemo, timeout } from './browser.ts';

type Demo = Awaited<ReturnType<typeof openDemo>>;

const command = process.env.PQWRAP_BIN ?? join(import.meta.dirname, '../../build/bin/pqwrap');
const anyBadge = { css: '[data-pqwrap-state]' };
const steps = new Map<string, (demo: Demo) => Promise<void>>();

function pqwrapAsAlice({ homeOf }: Demo, ...args: string[]): string {
  return execFileSync(command, ['--home', homeOf('Alice'), ...args], { encoding: 'utf8' });
}

function alicesContact({ homeOf }: Demo, name: string): Contact {
  return withDevice({ home: homeOf('Alice') }, (device) => device.contact(name));
}

async function toggleRequire(user: MouseUser): Promise<void> {
  await openPanel(user);
  await user.press(panelButton('require'));
  await confirmAndClose(user);
}

steps.set('under auto, the signs say that phones get a copy', async (demo) => {
  const { alice, bob } = demo;
  await alice.write('hello');
  await alice.read(sign('unprotected', 'hello'));
  await bob.read(sign('unprotected', 'hello'));
  await alice.read(badge('wrapped'));
  await alice.write('how are you?');
  await alice.read(sign('wrapped', 'how are you?'));
  await bob.read(sign('wrapped', 'how are you?'));
  assert.ok((await demo.onPhones()).includes('how are you?'));
});

steps.set(
  'text that imitates a sign stays text, and gets the true one',
  async ({ page, alice }) => {
    const forged = '<div class="pqwrap-sign" data-pqwrap-sign="inside">Kept inside pqwrap</div>';
    await page.getByPlaceholder('Write to Alice').fill(forged);
    await page.keyboard.press('Enter');
    await alice.read(sign('unprotected', forged));
    assert.equal(await alice.locate({ css: '[data-pqwrap-sign="inside"]' }).count(), 0);
  },
);

steps.set('the command and the panel each see what the other changes', async (demo) => {
  const { alice } = demo;
  await openPanel(alice);
  pqwrapAsAlice(demo, 'policy', 'Bob', 'require');
  await alice.read(badge('inside'));
  await alice.read(inPanel('[role="switch"][aria-checked="true"]'));
  await alice.press(panelButton('require'));
  await confirmAndClose(alice);
  assert.equal(alicesContact(demo, 'Bob').policy, 'auto');
  await alice.read(badge('wrapped'));
});

steps.set('the panel names who else requires it, who can be ignored', async (demo) => {
  const { alice, bob } = demo;
  await toggleRequire(bob);
  await bob.write('keep this inside');
  await alice.read(badge('inside'));
  await openPanel(alice);
  assert.match(await alice.read(inPanel('.pqwrap-body')), /Bob requires it/);
  await alice.press(panelButton('ignore'));
  await confirmAndClose(alice);
  await alice.read(badge('wrapped'));
  // Bob's own policy must not make him think that this one had no copy.
  await alice.write('copied after all');
  await bob.read(sign('wrapped', 'copied after all'));

  await openPanel(alice);
  await alice.press(panelButton('heed'));
  await alice.read(badge('inside'));
  await alice.press(panelButton('close'));
});

steps.set('in a group, the panel says who can read', async (demo) => {
  const { alice, bob } = demo;
  await alice.open('Hiking');
  await bob.open('Hiking');
  await alice.write('to all');
  await bob.read(sign('unprotected', 'to all'));
  await alice.read(badge('none'));
  await toggleRequire(alice);
  await alice.write('to those with pqwrap');
  await alice.read(sign('unread', 'to those with pqwrap'));
  await bob.read(sign('inside', 'to those with pqwrap'));
  await openPanel(alice);
  assert.match(await alice.read(inPanel('[data-pqwrap-reads="true"]')), /^BobCan read/);
  assert.match(await alice.read(inPanel('[data-pqwrap-reads="false"]')), /^CarolCannot read/);
  assert.equal(alicesContact(demo, 'Hiking').policy, 'require');
  await alice.press(panelButton('close'));
  await alice.open('Bob');
  await bob.open('Alice');
});

steps.set('the panel has a name, keeps its keys to itself, and gives focus back', async (demo) => {
  const { page, alice } = demo;
  await alice.frame.evaluate(() => {
    document.addEventListener('keydown', () => (document.body.dataset.heardKey = 'yes'));
  });
  await alice.frame.getByRole('button', { name: 'pqwrap: Kept inside, not verified' }).click();
  const dialog = alice.frame.getByRole('dialog', { name: 'pqwrap with Bob' });
  await dialog.getByRole('switch', { name: 'Keep inside pqwrap', checked: false }).waitFor();
  await dialog.getByRole('button', { name: /^Remove… Bob / }).click();
  await alice.read(inPanel('h2:focus:has-text("Remove")'));
  await page.keyboard.press('Escape');
  await alice.read(inPanel('[data-pqwrap-action^="remove"]:focus'));
  await page.keyboard.press('Escape');
  await alice.read({ css: '[data-pqwrap-state]:focus' });
  assert.equal(await alice.frame.getAttribute('body', 'data-heard-key'), null);
});

steps.set('a hostile name stays text, and fits a narrow window', async ({ page, alice }) => {
  const hostile = `<img src=x>\u202E${'W'.repeat(200)}`;
  await page.route('**/layer/view/Alice-1', async (route) => {
    const view = (await (await route.fetch()).json()) as ConversationView;
    for (const named of [...view.demands, ...view.people.flatMap((p) => [p, ...p.devices])]) {
      named.name = hostile;
    }
    await route.fulfill({ json: view });
  });
  await page.setViewportSize({ width: 340, height: 720 });
  await alice.open('Hiking');
  await alice.open('Bob');
  await openPanel(alice);
  const text = await alice.read(inPanel('.pqwrap-body'));
  assert.ok(text.includes('<img src=x>WWW'), text);
  const overflowing = await alice.frame.evaluate(() =>
    [...document.querySelectorAll('.pqwrap-root, .pqwrap-root :is(button, bdi, img)')]
      .filter((element) => !element.closest('.pqwrap-unseen'))
      .filter(
        (element) => element.matches('img') || element.getBoundingClientRect().right > innerWidth,
      )
      .map((element) => element.outerHTML),
  );
  assert.deepEqual(overflowing, []);
  await alice.press(panelButton('close'));
  await page.unrouteAll();
  await page.setViewportSize({ width: 1500, height: 720 });
});

steps.set('signs survive a restart, and tell of a device that has lost the layer', async (demo) => {
  const { alice, bob } = demo;
  await demo.mishap('Bob', 'Take pqwrap out');
  await alice.write('are you there?');
  assert.match(await alice.read(sign('unread', 'are you there?')), /could not be read/);
  await bob.read({ css: '.bubble', message: 'Unreadable without pqwrap' });
  await alice.read(badge('attention'));
  await openPanel(alice);
  await alice.read(inPanel('[data-pqwrap-device="silent"]'));
  await alice.press(panelButton('close'));

  await demo.mishap('Bob', 'Put pqwrap back');
  await bob.read(sign('inside', 'keep this inside'));
  await bob.read(sign('wrapped', 'how are you?'));
  await bob.read(sign('unknown', 'Unreadable without pqwrap'));
  await bob.write('back again');
  await alice.read(badge('inside'));
});

steps.set('our second Desktop is linked, gets the contacts, and can be retired', async (demo) => {
  const { page, alice, bob } = demo;
  const second = new MouseUser(page, 'Alice-2');
  await openPanel(bob);
  await bob.press(panelButton('compare'));
  await confirmAndClose(bob);
  await alice.open('Carol');
  await toggleRequire(alice);
  await alice.open('Bob');

  await page.setViewportSize({ width: 1500, height: 1400 });
  await demo.mishap('Alice', 'Link a second Desktop');
  await alice.write('before it is linked');
  await second.read(sign('unreadable', 'Sent only to devices with pqwrap'));
  await second.open('Carol');
  await second.read(badge('none'));
  await second.write('from the laptop');
  await alice.read(badge('attention'));
  for (const user of [alice, second]) {
    await openPanel(user);
    await user.press(inPanel('[data-pqwrap-device="waiting"] [data-pqwrap-action^="compare"]'));
    await user.read(inPanel('p:has-text("only if you set it up yourself")'));
    await user.press(panelButton('confirm'));
  }

  const download = page.waitForEvent('download');
  await alice.press(panelButton('export'));
  const openFile = async (buffer: Buffer) => {
    const chooser = page.waitForEvent('filechooser');
    await second.press(panelButton('import'));
    await (await chooser).setFiles({ name: 'contacts', mimeType: 'text/plain', buffer });
  };
  // A card is what the command links, and must not pass for contacts.
  await openFile(Buffer.from(withDevice({ home: demo.homeOf('Bob') }, (device) => device.card())));
  await second.read(inPanel('.pqwrap-failed:has-text("not a file of contacts")'));
  await openFile(readFileSync(await (await download).path()));
  const number = inPanel('.pqwrap-number');
  assert.equal(await second.read(number), await alice.read(number));
  await second.press(panelButton('confirm'));
  await second.read(inPanel('[role="switch"][aria-checked="true"]'));
  for (const user of [alice, second]) await user.press(panelButton('close'));

  await second.open('Bob');
  await alice.write('after it is linked');
  await demo.settle();
  await second.write('a handshake');
  await demo.settle();
  await second.write('from the linked one');
  await bob.read(sign('inside', 'from the linked one'));
  await alice.read(sign('inside', 'from the linked one'));
  await bob.read(badge('verified'));
  await openPanel(bob);
  await bob.read(inPanel('[data-pqwrap-device="verified"]:has-text("on the word of Alice")'));
  await bob.press(panelButton('close'));

  await openPanel(alice);
  await alice.press(panelButton('retire'));
  await confirmAndClose(alice);
  await alice.write('after it is retired');
  await bob.read(sign('inside', 'after it is retired'));
  await openPanel(bob);
  await bob.press(inPanel('[data-pqwrap-device="retired"] [data-pqwrap-action^="remove"]'));
  await bob.press(panelButton('confirm'));
  await bob.read(inPanel('.pqwrap-body:has([role="switch"]):not(:has-text("Retired"))'));
  await bob.press(panelButton('close'));
});

steps.set('on a page that is not as expected it withdraws, and says so once', async (demo) => {
  const { page, alice, bob } = demo;
  const notice = { css: '.pqwrap-notice[role="alert"]' };
  // Each of these is a name of Desktop's, and what a later version might call it.
  const swap = (from: string, to: string) =>
    alice.frame.evaluate(
      ([from = '', to = '']) => {
        for (const element of document.querySelectorAll(`.${from}`)) element.className = to;
        document.body.append(document.createComment('a change that is noticed'));
      },
      [from, to],
    );
  const withdrawn = async () => {
    await alice.locate(anyBadge).waitFor({ state: 'detached' });
    assert.equal(await alice.locate({ css: '[data-pqwrap-sign]' }).count(), 0);
  };
  await page.clock.install();
  await swap('module-ConversationHeader', 'Header');
  await withdrawn();
  await page.clock.fastForward(60_000);
  assert.match(await alice.read(notice), /still encrypts.*no header/);
  await alice.press({ css: '[data-pqwrap-action="dismiss"]' });
  await alice.write('still wrapped');
  await bob.read(sign('inside', 'still wrapped'));

  await swap('Header', 'module-ConversationHeader');
  await alice.read(sign('inside', 'still wrapped'));
  await swap('module-message', 'Message');
  await withdrawn();
  await page.clock.fastForward(60_000);
  assert.equal(await alice.locate(notice).count(), 0);
});

test('the window', { timeout }, async (context) => {
  const demo = await openDemo(context);
  for (const [name, step] of steps) {
    await step(demo).catch((cause: unknown) => {
      throw new Error(`it does not hold that ${name}`, { cause });
    });
    context.diagnostic(name);
  }
});
