import { crc32, deflateSync } from 'node:zlib';
import type { NamedFile } from './options.ts';

const side = 320;

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...parts]);
  return Buffer.concat([uint32(body.length - type.length), body, uint32(crc32(body))]);
}

function scanline(y: number): Buffer {
  const noFilter = 0;
  const pixels = Array.from({ length: side }, (_, x) => {
    const wave = Math.cos(Math.hypot(x - side / 2, y - side / 2) / 6);
    return [(255 * x) / side, 128 + 127 * wave, (255 * y) / side];
  });
  return Buffer.from([noFilter, ...pixels.flat()]);
}

/** A real PNG, for when the user gives no file. */
export function drawPicture(): NamedFile {
  const signature = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
  const eightBitRgb = Buffer.from([8, 2, 0, 0, 0]);
  const rows = Array.from({ length: side }, (_, y) => scanline(y));
  const bytes = Buffer.concat([
    signature,
    chunk('IHDR', uint32(side), uint32(side), eightBitRgb),
    chunk('IDAT', deflateSync(Buffer.concat(rows))),
    chunk('IEND'),
  ]);
  return { name: 'ripples.png', bytes };
}
