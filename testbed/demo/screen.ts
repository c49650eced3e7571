import { styleText } from 'node:util';
import { texts } from 'pqwrap/signal';
import type { Exchanged } from './exchange.ts';
import type { DemoOptions } from './options.ts';
import { fit } from './terminal.ts';

// Everything fits a terminal of 80 by 24.
const width = 80;
const columns = { label: 15, added: 8, time: 8, gap: 2 };
const figuresWidth = columns.added + 2 * columns.time;
const lastWidth = width - columns.label - figuresWidth - columns.gap;

type Style = Parameters<typeof styleText>[0];
type Cell = [text: string, style: Style];

function count(value: number): string {
  return value.toLocaleString('en');
}

function size(bytes: number): string {
  return bytes < 100_000 ? `${count(bytes)} B` : `${count(Math.round(bytes / 1024))} KiB`;
}

function milliseconds(value: number): string {
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ms`;
}

function figures(added: string, wrap: string, open: string): string {
  return added.padStart(columns.added) + wrap.padStart(columns.time) + open.padStart(columns.time);
}

function quoted(text: string, room: number): string {
  return `“${fit(text, room - 2)}”`;
}

function describeRead({ read }: Exchanged): string {
  if (typeof read === 'string') return quoted(read, lastWidth);
  const suffix = `, ${count(read.bytes.length)} bytes`;
  return fit(read.name, lastWidth - suffix.length) + suffix;
}

function describeBeneath({ beneath: { body, frame } }: Exchanged): Cell {
  if (!frame) return [`└ ${quoted(body, lastWidth - 2)}`, 'yellow'];
  const sample = Buffer.from(frame.subarray(-5)).toString('hex');
  return [`└ ${body ? 'notice + ' : ''}${count(frame.length)} bytes: …${sample}`, 'green'];
}

export class Screen {
  begin({ mode, version }: DemoOptions): void {
    const setting = `${mode} mode · two client processes · libsignal ${version} · local server`;
    console.log(`${styleText('bold', 'pqwrap')} ${styleText('dim', `· ${setting}`)}`);
    const heading = figures('added', 'wrap', 'open');
    this.#line(['', 'dim'], [heading, 'bold'], ['what the receiver read', 'bold']);
    this.#line(['', 'dim'], ['', 'dim'], ["└ what is under Signal's encryption", 'dim']);
    this.#rule();
  }

  show(how: string, message: Exchanged): void {
    const { from, to, added, wrapMs, openMs, phones } = message;
    const cost = figures(size(added), milliseconds(wrapMs), milliseconds(openMs));
    const copies: Cell =
      phones === 'stock' ? ['phones: stock copies', 'yellow'] : ['phones: only a notice', 'green'];
    this.#line([`${from} → ${to}`, 'cyan'], [cost, 'reset'], [describeRead(message), 'bold']);
    this.#line([` ${how}`, 'dim'], copies, describeBeneath(message));
  }

  end(): void {
    this.#rule();
    console.log("Phones have no pqwrap, so under auto their copies have only Signal's protection.");
    console.log(`Under require all they get is ${quoted(texts.withheld, width)}`);
    const verdict = 'All arrived byte for byte, and wrapped once the clients had swapped cards.';
    console.log(styleText('green', `✓ ${verdict}`));
  }

  #line(label: Cell, middle: Cell, last: Cell): void {
    console.log(
      styleText(label[1], label[0].padEnd(columns.label)) +
        styleText(middle[1], middle[0].padStart(figuresWidth)) +
        ' '.repeat(columns.gap) +
        styleText(last[1], last[0]),
    );
  }

  #rule(): void {
    console.log(styleText('dim', '─'.repeat(width)));
  }
}
