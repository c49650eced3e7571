// The window's side of the layer, without a page.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import type { TestContext } from 'node:test';
import { showWindow } from '../../node/src/desktop/window/index.ts';
import { LayerProtection } from '../../node/src/desktop/window/layer.ts';
import { Device } from '../../node/src/index.ts';

const bob = { address: 'bbbbbbbb-0000-4000-8000-000000000002', isGroup: false };

function open(context: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), 'pqwrap-window-test-'));
  const home = join(folder, 'home');
  const device = Device.create({ name: 'Alice', home });
  const layer = new LayerProtection({ device, home, facts: {} });
  context.after(() => {
    layer[Symbol.dispose]();
    device.close();
    rmSync(folder, { recursive: true });
  });
  return { device, home, layer };
}

test('scrolling through 1,000 messages asks the home once', async (context) => {
  const { device, layer } = open(context);
  await layer.signs(bob, []);
  device.close();
  for (let timestamp = 1; timestamp <= 1000; timestamp++) {
    const signs = await layer.signs(bob, [{ author: null, timestamps: [timestamp] }]);
    assert.deepEqual(signs, ['unknown']);
  }
  await assert.rejects(layer.view(bob), { code: 'closed' });
});

test('a timestamp that no message could have gets no sign', async (context) => {
  const odd = [0, -1, 0.5, 2 ** 64, NaN].map((time) => ({ author: null, timestamps: [time] }));
  assert.deepEqual(new Set(await open(context).layer.signs(bob, odd)), new Set(['unknown']));
});

test('looking at a conversation leaves no record of it', async (context) => {
  const { device, layer } = open(context);
  assert.equal((await layer.view(bob)).state, 'none');
  assert.deepEqual(device.contacts(), []);
});

test('a home that cannot be watched gives no state, which could go stale', async (context) => {
  const { device, home } = open(context);
  const blind = new LayerProtection({ device, home: join(home, 'gone'), facts: {} });
  await assert.rejects(blind.view(bob), { code: 'ENOENT' });
});

test('a page that throws does not stop the layer from starting', (context) => {
  const { device, home } = open(context);
  const logged = context.mock.method(console, 'error', () => undefined);
  showWindow({ device, home, facts: {} });
  assert.equal(logged.mock.callCount(), 0);
  Object.assign(globalThis, { document: {}, window: {} });
  showWindow({ device, home, facts: {} });
  assert.match(String(logged.mock.calls[0]?.arguments[0]), /cannot show its signs/);
});
