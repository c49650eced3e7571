// Runs `./run demo --window`, and uses its page in Chromium as a person would.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { TestContext } from 'node:test';
import { chromium } from 'playwright-core';
import type { Locator, Page } from 'playwright-core';
import type { UserName, UserSummary } from '../../testbed/window/api.ts';
import type { Target, WindowUser } from '../../testbed/window/journey.ts';

const script = join(import.meta.dirname, '../../testbed/demo.ts');
// Only there to end a test that hangs.
export const timeout = 600_000;
const stepTimeout = 120_000;

function findChromium(): string {
  const onPath = (process.env.PATH ?? '').split(delimiter).map((dir) => join(dir, 'chromium'));
  const found = process.env.PQWRAP_CHROMIUM ?? onPath.find(existsSync);
  return found ?? assert.fail('these tests need chromium on the PATH, or in PQWRAP_CHROMIUM');
}

export async function startDemo(context: TestContext, env = process.env) {
  const child = spawn(process.execPath, [script, '--window'], { env });
  const closed = once(child, 'close');
  const stop = async () => {
    child.kill('SIGINT');
    await closed;
    return child.exitCode;
  };
  context.after(stop);
  const homes = new Map<string, string>();
  const printed = once(createInterface(child.stdout), 'line') as Promise<[string]>;
  let said = '';
  for await (const line of createInterface(child.stderr)) {
    said += `${line}\n`;
    const [, name, home] = /as (\w+): .*--home (.*) status$/.exec(line) ?? [];
    if (name && home && homes.set(name, home).size === 2) break;
  }
  assert.equal(homes.size, 2, said);
  child.stderr.pipe(process.stderr);
  const [url] = await printed;
  return { url, stop, homeOf: (name: UserName) => homes.get(name) ?? '' };
}

/** One Desktop's frame, used with the mouse. Only text is typed. */
export class MouseUser implements WindowUser {
  readonly page: Page;
  readonly #id: string;

  constructor(page: Page, id: string) {
    this.page = page;
    this.#id = id;
  }

  get frame() {
    return this.page.frame(this.#id) ?? assert.fail(`there is no frame ${this.#id}`);
  }

  locate({ css, message }: Target): Locator {
    const frame = this.page.frameLocator(`iframe[name="${this.#id}"]`);
    const scope = message ? frame.locator('[data-message-id]', { hasText: message }) : frame;
    return scope.locator(css).last();
  }

  async read(target: Target): Promise<string> {
    await this.locate(target).waitFor();
    return (await this.locate(target).textContent()) ?? '';
  }

  async write(text: string): Promise<void> {
    await this.locate({ css: '.composer input' }).click();
    await this.page.keyboard.insertText(text);
    await this.press({ css: '.composer button' });
  }

  press(target: Target): Promise<void> {
    return this.locate(target).click();
  }

  open(title: string): Promise<void> {
    return this.press({ css: `nav button:text-is("${title}")` });
  }
}

/** The same with Tab, Enter and letters. */
export class KeyboardUser extends MouseUser {
  override async write(text: string): Promise<void> {
    await tabTo(this.locate({ css: '.composer input' }));
    await this.page.keyboard.type(`${text}\n`);
  }

  override async press(target: Target): Promise<void> {
    await tabTo(this.locate(target));
    await this.page.keyboard.press('Enter');
  }
}

export async function tabTo(control: Locator): Promise<void> {
  await control.waitFor();
  for (let presses = 0; presses < 100; presses++) {
    if (await control.evaluate((element) => element.matches(':focus-visible'))) return;
    await control.page().keyboard.press('Tab');
  }
  assert.fail(`Tab never reaches ${control.toString()}`);
}

/** Starts the demo and opens its page. An error in any of its scripts fails the test. */
export async function openDemo(context: TestContext, User = MouseUser) {
  const launching = chromium.launch({ executablePath: findChromium(), args: ['--disable-quic'] });
  context.after(async () => (await launching).close());
  const demo = await startDemo(context);
  const page = await (await launching).newPage({ viewport: { width: 1500, height: 720 } });
  page.setDefaultTimeout(stepTimeout);
  const errors: Error[] = [];
  page.on('pageerror', (error) => errors.push(error));
  context.after(() => assert.deepEqual(errors, []));
  await page.goto(demo.url);

  // The server answers this only after all that it was asked to do before.
  const users = async () => {
    const response = await fetch(`${demo.url}stage/users`, { method: 'POST', body: '[]' });
    return (await response.json()) as UserSummary[];
  };
  return {
    ...demo,
    page,
    alice: new User(page, 'Alice-1'),
    bob: new User(page, 'Bob-1'),
    settle: async () => {
      await users();
    },
    onPhones: async () => (await users()).flatMap(({ phone }) => phone.map(({ body }) => body)),
    /** Presses one of the buttons under a user's Desktop, and waits until it has done its work. */
    mishap: async (name: UserName, label: string) => {
      const button = page.locator(`#${name}`).getByRole('button', { name: label });
      const done = page.waitForResponse(/stage\/(replaceKey|setLayer|linkDesktop)/);
      if (User === KeyboardUser) await tabTo(button).then(() => page.keyboard.press('Enter'));
      else await button.click();
      await done;
      await page.locator(`#${name}[aria-busy="false"]`).waitFor();
    },
  };
}
