// Draws a plot as SVG, the same for the page and for the docs.
import type { Point } from '../stats.ts';
import { escapeMarkup } from './markup.ts';
import { figure } from './model.ts';
import type { Plot, Series } from './model.ts';

const [width, height] = [500, 310];
const frame = { left: 62, right: width - 18, top: 56, bottom: height - 42 };
// Okabe and Ito's, which colour-blind readers can tell apart.
const colours = ['#666666', '#d55e00', '#0072b2', '#009e73'];

interface Axis {
  ticks: number[];
  place: (value: number) => string;
}

function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** From zero to the first round number that covers the values. */
function linearTicks(values: number[]): number[] {
  const most = Math.max(...values) || 1;
  const power = 10 ** Math.floor(Math.log10(most / 6));
  const step = power * ([1, 2, 5].find((factor) => 6 * factor * power >= most) ?? 10);
  return range(0, Math.ceil(most / step)).map((count) => count * step);
}

function logTicks(values: number[]): number[] {
  const least = Math.floor(Math.log10(Math.min(...values)));
  const most = Math.max(Math.ceil(Math.log10(Math.max(...values))), least + 1);
  return range(least, most).map((exponent) => 10 ** exponent);
}

function axisOf(values: number[], from: number, to: number, log = false): Axis {
  const ticks = log ? logTicks(values) : linearTicks(values);
  const warp = log ? Math.log10 : (value: number) => value;
  const [low, high] = [warp(Math.min(...ticks)), warp(Math.max(...ticks))];
  const place = (value: number) => from + ((to - from) * (warp(value) - low)) / (high - low);
  return { ticks, place: (value) => place(value).toFixed(1) };
}

function label(x: number | string, y: number | string, text: string, more = ''): string {
  return `<text x="${x}" y="${y}" ${more}>${escapeMarkup(text)}</text>`;
}

function grid(plot: Plot, x: Axis, y: Axis): string[] {
  const centred = 'text-anchor="middle"';
  return [
    ...y.ticks.flatMap((tick) => [
      `<path d="M${frame.left} ${y.place(tick)}H${frame.right}" stroke="#ddd"/>`,
      label(frame.left - 6, y.place(tick), figure(tick), 'text-anchor="end" dy="4"'),
    ]),
    ...x.ticks.map((tick) => label(x.place(tick), frame.bottom + 17, figure(tick), centred)),
    label((frame.left + frame.right) / 2, height - 8, plot.x, centred),
    label(-(frame.top + frame.bottom) / 2, 16, plot.y, `${centred} transform="rotate(-90)"`),
  ];
}

function draw({ name, points, style }: Series, index: number, x: Axis, y: Axis): string[] {
  const colour = colours[index % colours.length] ?? 'black';
  const placed = points.map(([across, up]) => `${x.place(across)} ${y.place(up)}`);
  const pen = { line: '', dashed: 'stroke-dasharray="4 6"', dots: '' }[style ?? 'line'];
  const stroke = `fill="none" stroke="${colour}" stroke-linecap="round" stroke-linejoin="round"`;
  const left = frame.left + index * 108;
  const [path, key, size] =
    style === 'dots'
      ? [placed.map((point) => `M${point}h0`).join(''), `M${left + 7} 38h0`, 9]
      : [`M${placed.join('L')}`, `M${left} 38h14`, 2];
  return [
    `<path d="${key}${path}" ${stroke} stroke-width="${size}" ${pen}/>`,
    label(left + 19, 42, name),
  ];
}

export function toSvg(plot: Plot): string {
  const drawable = ([, up]: Point) => Number.isFinite(up) && (up > 0 || !plot.logY);
  const series = plot.series
    .map((each) => ({ ...each, points: each.points.filter(drawable) }))
    .filter(({ points }) => points.length > 0);
  const values = (index: 0 | 1) => series.flatMap(({ points }) => points.map((at) => at[index]));
  const x = axisOf(values(0), frame.left, frame.right);
  const y = axisOf(values(1), frame.bottom, frame.top, plot.logY);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" ` +
      `viewBox="0 0 ${width} ${height}" role="img" font-family="sans-serif" font-size="12">`,
    `<title>${escapeMarkup(plot.title)}</title>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    label(frame.left, 20, plot.title, 'font-size="14" font-weight="bold"'),
    ...grid(plot, x, y),
    ...series.flatMap((each, index) => draw(each, index, x, y)),
    '</svg>\n',
  ].join('\n');
}
