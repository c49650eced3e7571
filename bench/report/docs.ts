// Rewrites the tables and plots of docs/performance.md, and leaves its prose alone.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { desktopPlans } from '../desktop/plans.ts';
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

/** The figures for Desktop's own code come from a run of their own. */
const isOfDesktop = (id: string) => id.startsWith('instances');

/** Puts each section between the marks that name it, and leaves those of the other kind of run. */
export function fillIn(page: string, sections: Section[]): string {
  const ofDesktop = sections.some(({ id }) => isOfDesktop(id));
  return page.replace(marked, (before, start: string, id: string, end: string) => {
    if (isOfDesktop(id) !== ofDesktop) return before;
    const section = sections.find((each) => each.id === id);
    if (!section) throw new Error(`the run has no figures for '${id}'`);
    return `${start}\n\n${toMarkdown(section)}\n\n${end}`;
  });
}

export async function refreshDocs(results: string, folder: string): Promise<void> {
  const run = JSON.parse(readFileSync(results, 'utf8')) as Run;
  const isFull = [plans, desktopPlans].some(({ full }) => isDeepStrictEqual(run.plan, full));
  if (!isFull) throw new Error(`${results} is not of a full run`);
  const sections = sectionsOf(run);
  const filepath = join(folder, 'performance.md');
  const page = fillIn(readFileSync(filepath, 'utf8'), sections);
  writeFileSync(filepath, await format(page, { ...(await resolveConfig(filepath)), filepath }));
  mkdirSync(join(folder, 'plots'), { recursive: true });
  for (const plot of sections.flatMap(({ plots = [] }) => plots)) {
    writeFileSync(join(folder, 'plots', `${plot.id}.svg`), toSvg(plot));
  }
}
