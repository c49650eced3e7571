import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { contains } from '../../../testbed/beneath.ts';
import { data, encode, Proto, text } from '../../../testbed/content.ts';
import type { Content } from '../../../testbed/content.ts';
import type { Desktop } from '../../../testbed/desktop.ts';
import type { Bytes } from '../../../testbed/libsignal.ts';
import { field } from '../../../testbed/protobuf.ts';
import type { Testbed } from '../../../testbed/testbed.ts';

export const marker = 'MARKER-c41f9e27';

/** Who, beneath Signal's own encryption, has handled one of these secrets: sending or receiving. */
export function leaks(bed: Testbed, secrets: (Bytes | string)[] = [marker]): string[] {
  const seen = [
    ...bed.desktops.map(({ account, deviceId, crossings }) => ({
      name: `${account.name}.${deviceId}`,
      plaintexts: crossings.map(({ beneath }) => beneath),
    })),
    ...bed.accounts.map(({ name, phone }) => ({
      name: `${name}'s phone`,
      plaintexts: phone.inbox.map(({ content }) => encode(content)),
    })),
  ];
  return seen
    .filter(({ plaintexts }) => plaintexts.some((each) => secrets.some((s) => contains(each, s))))
    .map(({ name }) => name);
}

export function assertNoLeak(bed: Testbed, secrets?: (Bytes | string)[]): void {
  assert.deepEqual(leaks(bed, secrets), [], "a secret was there beneath Signal's own encryption");
}

/** How many of the messages that a client was given hold the marker. */
export function markersRead({ inbox }: Desktop): number {
  return inbox.filter(({ content }) => contains(encode(content), marker)).length;
}

export interface Samples {
  /** Each holds the marker. */
  kinds: Record<string, Content>;
  /** The marker, and the keys of the attachments. */
  secrets: (Bytes | string)[];
}

// Numbers that Signal's schema does not use today.
const futureField = 90;

/** One of everything that a user can write, with real uploads for its attachments. */
export async function everyKind({ client }: Desktop): Promise<Samples> {
  const file = await client.upload(randomBytes(64), 'image/png');
  const longText = `${marker} ${randomBytes(2048).toString('hex')}`;
  // The client will find this upload again when it moves the text out of the message.
  const moved = await client.upload(Buffer.from(longText), 'text/plain');
  const future = { $unknown: [field(futureField, marker)] };
  const target = { targetSentTimestamp: 1n };
  const quoted = { fileName: marker, thumbnail: file };
  const kinds: Samples['kinds'] = {
    text: text(marker, {
      bodyRanges: [{ start: 0, length: 6, associatedValue: { style: Proto.BodyRange.Style.BOLD } }],
    }),
    longText: text(longText),
    attachment: data({ attachments: [{ ...file, fileName: marker, caption: marker }] }),
    viewOnce: data({ attachments: [{ ...file, blurHash: marker }], isViewOnce: true }),
    quote: text('as you said', { quote: { id: 1n, text: marker, attachments: [quoted] } }),
    preview: text('look', { preview: [{ url: marker, title: marker, image: file }] }),
    reaction: data({ reaction: { ...target, emoji: marker } }),
    edit: { content: { editMessage: { ...target, dataMessage: { body: marker } } } },
    sticker: data({ sticker: { packKey: Buffer.from(marker), emoji: marker, data: file } }),
    contact: data({ contact: [{ name: { givenName: marker }, avatar: { avatar: file } }] }),
    poll: data({ pollCreate: { question: marker, options: [marker, 'no'] } }),
    payment: data({ payment: { Item: { notification: { note: marker } } } }),
    storyReply: text(marker, { storyContext: { sentTimestamp: 1n } }),
    textStory: { content: { storyMessage: { attachment: { textAttachment: { text: marker } } } } },
    fileStory: {
      content: { storyMessage: { attachment: { fileAttachment: { ...file, caption: marker } } } },
    },
    futureKind: future,
    futureMessageField: data(future),
    futureBesideReceipt: { content: { receiptMessage: { timestamp: [1n] } }, ...future },
    futureBesideDeletion: data({ delete: target, ...future }),
  };
  return { kinds, secrets: [marker, ...[file, moved].flatMap(({ key }) => key ?? [])] };
}
