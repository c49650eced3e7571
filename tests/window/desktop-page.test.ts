// States of Desktop's page that the demo's chat never reaches by itself.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import type {
  DesktopState,
  DesktopWindow,
  StoredConversation,
} from '../../node/src/desktop/window/desktop-page.ts';
import { badge, inPanel, openPanel, panelButton, sign } from '../../testbed/window/journey.ts';
import { openDemo, timeout } from './browser.ts';

type Demo = Awaited<ReturnType<typeof openDemo>>;

const anyBadge = { css: '[data-pqwrap-state]' };
/** Each starts on a fresh page, with an empty conversation. */
const cases = new Map<string, (demo: Demo) => Promise<void>>();

/** Merges `patch` into Alice's store, where it stays until the chat is next drawn. */
function patchStore({ alice }: Demo, patch: DesktopState): Promise<void> {
  return alice.frame.evaluate((patch) => {
    const merge = (into: Record<string, unknown>, from: object) => {
      for (const [key, value] of Object.entries(from)) {
        if (typeof value !== 'object') into[key] = value;
        else merge((into[key] ??= {}) as Record<string, unknown>, value as object);
      }
    };
    merge((window as DesktopWindow).reduxStore?.getState() as Record<string, unknown>, patch);
  }, patch);
}

async function givesNotice({ page, alice }: Demo): Promise<boolean> {
  await page.clock.fastForward(60_000);
  return (await alice.locate({ css: '.pqwrap-notice' }).count()) > 0;
}

const withPanels: Record<string, (watermark: number) => DesktopState> = {
  '7.83': (watermark) => ({ conversations: { targetedConversationPanels: { watermark } } }),
  '8.x': (watermark) => ({ nav: { selectedLocation: { details: { panels: { watermark } } } } }),
};
for (const [version, stateWith] of Object.entries(withPanels)) {
  cases.set(`the header may be missing only behind a panel of ${version}`, async (demo) => {
    const { frame } = demo.alice;
    await patchStore(demo, stateWith(1));
    await frame.evaluate(() => document.querySelector('.module-ConversationHeader')?.remove());
    assert.equal(await givesNotice(demo), false);
    await patchStore(demo, stateWith(0));
    await frame.evaluate(() => document.body.append(document.createComment('a change')));
    assert.equal(await givesNotice(demo), true);
  });
}

cases.set('typing in an empty conversation is no fault', async (demo) => {
  await demo.alice.frame.evaluate(() => {
    const className = 'module-message module-message--typing-bubble';
    document.body.append(Object.assign(document.createElement('div'), { className }));
  });
  assert.equal(await givesNotice(demo), false);
  assert.equal(await demo.alice.locate(anyBadge).count(), 1);
});

cases.set('the badge is short in a header that is a narrow container', async ({ alice }) => {
  const shortTextAt = (width: number) =>
    alice.locate({ css: '.pqwrap-label' }).evaluate((label, width) => {
      const header = label.closest<HTMLElement>('.module-ConversationHeader');
      if (header) header.style.cssText = `container-type: inline-size; width: ${width}px`;
      return getComputedStyle(label, '::before').content;
    }, width);
  assert.equal(await shortTextAt(600), 'none');
  assert.equal(await shortTextAt(400), '"No pqwrap"');
});

// It comes last, since it leaves a message in the conversation.
cases.set('Invite accepts no message request, and writes to nobody blocked', async (demo) => {
  const { alice, bob } = demo;
  const id = (await alice.frame.getAttribute('main', 'data-address')) ?? '';
  const inviteWith = async (stored: StoredConversation, outcome: string) => {
    await patchStore(demo, { conversations: { conversationLookup: { [id]: stored } } });
    await alice.press(panelButton('invite'));
    await alice.read(inPanel(`.pqwrap-outcome:has-text("${outcome}")`));
  };
  await openPanel(alice);
  await inviteWith({ acceptedMessageRequest: false }, 'accept the message request');
  await inviteWith({ acceptedMessageRequest: true, isBlocked: true }, 'unblock it');
  await demo.settle();
  assert.deepEqual(await demo.onPhones(), []);
  await inviteWith({ isBlocked: false }, 'on its way');
  await bob.read(sign('invitation', '/pqwrap'));
});

test("the window on Desktop's page", { timeout }, async (context) => {
  const demo = await openDemo(context);
  await demo.page.clock.install();
  for (const [name, run] of cases) {
    await demo.page.reload();
    await demo.alice.read(badge('none'));
    await context.test(name, () => run(demo));
  }
});
