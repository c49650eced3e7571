import { escape } from '../../testbed/demo/terminal.ts';
import type { Section } from './model.ts';

function table({ head, rows }: Section): string[] {
  const cells = [head, ...rows].map((row) => row.map((cell) => escape(cell)));
  const widths = head.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const padded = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)));
  return padded.map((row) => `  ${row.join('  ')}`.trimEnd());
}

function paragraph(text: string): string[] {
  return (escape(text).match(/\S.{0,95}(?=\s|$)/g) ?? []).map((line) => `  ${line}`);
}

/** For a terminal. */
export function toText(sections: Section[]): string {
  const lines = (section: Section) => [
    escape(section.title),
    ...paragraph(section.note),
    ...table(section),
  ];
  return sections.map((section) => `${lines(section).join('\n')}\n`).join('\n');
}
