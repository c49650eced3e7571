// Rewrites the tables and plots of docs/performance.md, and leaves its prose alone.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { plans } from '../run.ts';
import type { Run } from '../run.ts';
import type { Section } from './model.ts';
import { toSvg } from './plot.ts';
import { sectionsOf } from './sections.ts';

const marked = /(<!-- figures: (\w+) -->)[^]*?(<!-- end -->)/g;

function toMarkdown({ head, rows, plots = [] }: Section): string {
  const plain = (cell: string) => cell.replace(/[\\|<[*`]/g, '\\$&').replace(/\s/g, ' ');
  const lines = [head, head.map(() => '---'), ...rows].map(
    (row) => `| ${row.map(plain).join(' | ')} |`,
  );
  const images = plots.map(({ id, title }) => `![${title}](plots/${id}.svg)`);
  return [...lines, '', ...images].join('\n');
}

/** Puts each section between the marks that name it. */
export function fillIn(page: string, sections: Section[]): string {
  return page.replace(marked, (_, start: string, id: string, end: string) => {
    const section = sections.find((each) => each.id === id);
    if (!section) throw new Error(`the run has no figures for '${id}'`);
    return `${start}\n\n${toMarkdown(section)}\n\n${end}`;
  });
}

export async function refreshDocs(results: string, folder: string): Promise<void> {
  const run = JSON.parse(readFileSync(results, 'utf8')) as Run;
  if (!isDeepStrictEqual(run.plan, plans.full)) throw new Error(`${results} is not of a full run`);
  const sections = sectionsOf(run);
  const filepath = join(folder, 'performance.md');
  const page = fillIn(readFileSync(filepath, 'utf8'), sections);
  writeFileSync(filepath, await format(page, { ...(await resolveConfig(filepath)), filepath }));
  mkdirSync(join(folder, 'plots'), { recursive: true });
  for (const plot of sections.flatMap(({ plots = [] }) => plots)) {
    writeFileSync(join(folder, 'plots', `${plot.id}.svg`), toSvg(plot));
  }
}
