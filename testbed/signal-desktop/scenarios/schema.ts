// The layer must read Content as Desktop does, or a field could hide a message from it.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { join } from 'node:path';

import type { Bytes } from '../../libsignal.ts';
import { field, varint } from '../../protobuf.ts';
import { brokenSignal, protocolAddress } from '../driver/impostor.ts';
import type { Scenario } from './cast.ts';

/** As much as we use of the checkout's protobufjs. */
interface MessageType {
  fieldsArray?: { id: number; name: string; type: string; resolvedType: MessageType | null }[];
}
interface Protobuf {
  loadSync(file: string): { resolveAll(): { lookupType(name: string): MessageType } };
}

interface Probe {
  what: string;
  content: Bytes;
  /** Whether Desktop would read other bytes or another value than were written. */
  misleads: boolean;
}

/** For each field, a number of six bytes and one of a fixed width, wherever the field can stand. */
function probesOf(message: MessageType, path: string): Probe[] {
  return (message.fieldsArray ?? []).flatMap(({ id, name, type, resolvedType }) => {
    const what = `${path}.${name}`;
    const long = Uint8Array.from([...varint(id << 3), 0x80, 0x80, 0x80, 0x80, 0x80, 1]);
    const fixed = Uint8Array.from([...varint((id << 3) | 1), ...new Uint8Array(8)]);
    const inner = resolvedType ? probesOf(resolvedType, what) : [];
    return [
      { what: `${what}, as a long varint`, content: long, misleads: type !== 'uint64' },
      { what: `${what}, as a fixed64`, content: fixed, misleads: type !== 'fixed64' },
      ...inner.map((probe) => ({ ...probe, content: field(id, probe.content) })),
    ];
  });
}

export const schema: Scenario = {
  name: 'schema',
  claim: "the layer knows the type of every field in this Desktop's SignalService.proto",
  async run({ stage: { build, checkout } }) {
    const protobuf = createRequire(join(checkout, 'package.json'))('protobufjs') as Protobuf;
    const root = protobuf.loadSync(join(checkout, 'protos/SignalService.proto')).resolveAll();
    const probes = probesOf(root.lookupType('Content'), 'Content');
    assert.ok(probes.length > 1000, 'too few fields were found');

    const kinds: string[] = [];
    const { signalDecrypt } = build.layer.interpose(brokenSignal, {
      device: build.library.Device.create(),
      onEvent: ({ kind }) => void kinds.push(kind),
    });
    const address = () => protocolAddress({ serviceId: randomUUID(), deviceId: 1 });
    const [remote, local] = [address(), address()];
    for (const { content } of probes) {
      await signalDecrypt(Buffer.concat([content, Buffer.of(0x80)]), remote, local);
    }
    const wrong = probes.filter(({ misleads }, index) => misleads !== (kinds[index] === 'unknown'));
    assert.deepEqual(
      wrong.map(({ what }) => what),
      [],
    );
  },
};
