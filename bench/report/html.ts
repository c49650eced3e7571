// One page that needs no other file, no network and no script.
import { escapeMarkup } from './markup.ts';
import type { Section } from './model.ts';
import { toSvg } from './plot.ts';

const style = `
  body { font: 15px/1.5 system-ui, sans-serif; color: #1b1b1b; background: #fff;
         max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
  h2 { margin: 2.5rem 0 0.3rem; }
  p { color: #555; margin: 0 0 0.8rem; }
  .table { overflow-x: auto; }
  table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { text-align: left; padding: 0.25rem 1.4rem 0.25rem 0; white-space: nowrap;
           border-bottom: 1px solid #ddd; }
  .missed { color: #b00020; font-weight: 600; }
  svg { max-width: 100%; height: auto; margin-top: 1rem; }`;

function tableRow(tag: 'th' | 'td', cells: string[]): string {
  const open = cells.includes('MISSED') ? '<tr class="missed">' : '<tr>';
  return `${open}${cells.map((cell) => `<${tag}>${escapeMarkup(cell)}</${tag}>`).join('')}</tr>`;
}

function sectionHtml({ title, note, head, rows, plots = [] }: Section): string {
  return `<h2>${escapeMarkup(title)}</h2>
<p>${escapeMarkup(note)}</p>
<div class="table"><table>
${[tableRow('th', head), ...rows.map((row) => tableRow('td', row))].join('\n')}
</table></div>
${plots.map(toSvg).join('')}`;
}

export function toHtml(sections: Section[]): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>pqwrap benchmarks</title>
<style>${style}</style>
<h1>pqwrap benchmarks</h1>
<p>The layers are stock Signal, the study's construction on @noble, and pqwrap's seal and session
modes. The method is in docs/performance.md.</p>
${sections.map(sectionHtml).join('\n')}
</html>
`;
}
