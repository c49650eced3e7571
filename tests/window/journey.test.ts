import { test } from 'node:test';
import { walk } from '../../testbed/window/journey.ts';
import { KeyboardUser, MouseUser, openDemo, timeout } from './browser.ts';

for (const [how, User] of [
  ['clicks', MouseUser],
  ['keyboard', KeyboardUser],
] as const) {
  test(`strangers get verified and meet a changed key, by ${how} alone`, { timeout }, async (t) => {
    const demo = await openDemo(t, User);
    await walk({ ...demo, replaceBobsKey: () => demo.mishap('Bob', 'Give it a new key') });
  });
}
