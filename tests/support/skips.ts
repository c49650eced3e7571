// A reporter for Node's test runner, which writes a line for each test that was skipped.
import type { TestEvent } from 'node:test/reporters';

export default async function* skips(events: AsyncIterable<TestEvent>): AsyncGenerator<string> {
  for await (const { type, data } of events) {
    if (type === 'test:pass' && data.skip) yield `${data.name}: ${String(data.skip)}\n`;
  }
}
