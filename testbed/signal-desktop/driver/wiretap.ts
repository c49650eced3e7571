// What an attacker who has broken Signal's own encryption reads.
import { readFileSync, writeFileSync } from 'node:fs';

import { fields } from '../../beneath.ts';
import { decodePadded } from '../../content.ts';
import type { Proto } from '../../content.ts';
import { fieldValue } from '../../protobuf.ts';
import type { Bytes } from '../../libsignal.ts';
import type { Tapped } from '../stand-ins/libsignal.ts';
import type { Desktop } from './desktop.ts';

/** One copy, as the layer handed it to libsignal. */
export interface Copy extends Omit<Tapped, 'content'> {
  padded: Bytes;
  content: Proto.Content;
  /** The layer's fields, if it has them. */
  frame: Bytes | undefined;
  card: Bytes | undefined;
  handshake: Bytes | undefined;
}

function copyOf(line: string): Copy {
  const { from, to, content: base64 } = JSON.parse(line) as Tapped;
  const padded = Buffer.from(base64, 'base64');
  const content = decodePadded(padded);
  const [frame, card, handshake] = [fields.frame, fields.card, fields.handshake].map((number) =>
    fieldValue(content, number),
  );
  return { from, to, padded, content, frame, card, handshake };
}

/** Every Desktop's window appends to one file, so a crash loses nothing of it. */
export class Wiretap {
  readonly file: string;

  constructor(file: string) {
    this.file = file;
    writeFileSync(file, '');
  }

  /** All copies so far, in order. */
  copies(): Copy[] {
    return readFileSync(this.file, 'utf8').split('\n').slice(0, -1).map(copyOf);
  }

  /** The card that a Desktop last sent to anyone. */
  cardOf({ aci, device }: Desktop): Bytes {
    const { card } =
      this.copies().findLast(
        ({ from, card }) => card && from.serviceId === aci && from.deviceId === device.deviceId,
      ) ?? {};
    if (!card) throw new Error('that Desktop has sent no card');
    return card;
  }

  /** Gives a function that lists the copies which have left since this call. */
  watch(): () => Copy[] {
    const start = this.copies().length;
    return () => this.copies().slice(start);
  }
}
