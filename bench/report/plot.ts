// Draws a plot as SVG with ECharts, the same for the page and for the docs.
import { init } from 'echarts';
import type { EChartsOption, SeriesOption } from 'echarts';
import type { Point } from '../stats.ts';
import { figure } from './model.ts';
import type { Plot, Series } from './model.ts';

const size = { width: 500, height: 310 };
// Okabe and Ito's, which colour-blind readers can tell apart.
const colours = ['#666666', '#d55e00', '#0072b2', '#009e73'];

function toSeries({ name, points, style }: Series): SeriesOption {
  const data = points.map((point) => [...point]);
  if (style === 'dots') return { name, data, type: 'scatter' };
  const lineStyle = { type: style ?? 'solid' } as const;
  return { name, data, type: 'line', symbol: 'none', lineStyle };
}

function optionOf(plot: Plot): EChartsOption {
  const drawable = ([, up]: Point) => Number.isFinite(up) && (up > 0 || !plot.logY);
  const axis = { nameLocation: 'middle', axisLabel: { formatter: figure } } as const;
  return {
    animation: false,
    backgroundColor: '#fff',
    color: colours,
    title: { text: plot.title, top: 4, textStyle: { fontSize: 14 } },
    legend: { top: 30 },
    grid: { left: 62, right: 18, top: 62, bottom: 46 },
    xAxis: { ...axis, type: 'value', name: plot.x, nameGap: 26 },
    yAxis: { ...axis, type: plot.logY ? 'log' : 'value', name: plot.y, nameGap: 44 },
    series: plot.series
      .map((each) => ({ ...each, points: each.points.filter(drawable) }))
      .filter(({ points }) => points.length > 0)
      .map(toSeries),
  };
}

export function toSvg(plot: Plot): string {
  const chart = init(null, null, { renderer: 'svg', ssr: true, ...size });
  chart.setOption(optionOf(plot));
  const svg = chart.renderToSVGString();
  chart.dispose();
  return `${svg}\n`;
}
