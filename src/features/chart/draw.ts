import * as Plot from '@observablehq/plot';
import type { ChartData, ChartSpec, Point } from '../../core/inspect/chart';
import { tokenValue } from '../../ui/token';

export interface Size {
  width: number;
  height: number;
}

const SERIES_COLOURS = [
  '#4269d0',
  '#efb118',
  '#ff725c',
  '#6cc5b0',
  '#3ca951',
  '#ff8ab7',
  '#a463f2',
  '#9c6b4e',
  '#9498a0',
];
const LEGEND_WIDTH = 130;
const TICK_SPACING = 80;
const FEW_POINTS = 60;

function shortened(label: string, most: number): string {
  return label.length > most ? `${label.slice(0, most - 1)}…` : label;
}

function marksOf(mark: ChartSpec['mark'], points: Point[], colour: string): Plot.Markish[] {
  const tip = { fill: tokenValue('--surface-raised'), stroke: tokenValue('--border-strong') };
  const place = { x: 'x', y: 'y', tip };
  if (mark === 'scatter') return [Plot.dot(points, { ...place, fill: colour, fillOpacity: 0.6, r: 2.5 })];
  const baseline = Plot.ruleY([0], { strokeOpacity: 0.3 });
  if (mark !== 'line') return [baseline, Plot.barY(points, { ...place, fill: colour })];
  const dots = points.length <= FEW_POINTS ? Plot.dot(points, { x: 'x', y: 'y', fill: colour, r: 2.5 }) : null;
  return [baseline, Plot.lineY(points, { ...place, stroke: colour }), dots];
}

/** One self-contained SVG in the current theme's colours, legend and all, so that it can be saved as it is. */
export function drawChart(mark: ChartSpec['mark'], { points, xLabel, yLabel }: ChartData, size: Size): SVGSVGElement {
  const series = [...new Set(points.flatMap((point) => point.series ?? []))].toSorted();
  const banded = mark === 'bar' || mark === 'histogram';
  const bands = [...new Set(points.map(({ x }) => x))];
  const marginRight = series.length > 0 ? LEGEND_WIDTH : 24;
  const bandCharacters = Math.floor((size.width - marginRight - 64) / bands.length / 6.5);
  const slanted = banded && bandCharacters < 12 && bands.some((band) => String(band).length > bandCharacters);
  const marginBottom = slanted ? 68 : 48;
  const legend = series.flatMap((name, i) => {
    const at = { frameAnchor: 'top-right', dy: 16 * i } as const;
    return [
      Plot.dot([name], { ...at, dx: 16, dy: at.dy + 5, r: 4, fill: () => name }),
      Plot.text([name], { ...at, dx: 26, textAnchor: 'start', text: () => shortened(name, 15) }),
    ];
  });

  const svg = Plot.plot({
    ...size,
    marginLeft: 64,
    marginTop: 28,
    marginRight,
    marginBottom,
    ariaLabel: `${mark} chart of ${yLabel} by ${xLabel}`,
    x: {
      label: xLabel,
      labelOffset: marginBottom - 6,
      // No finer than the data, or a wide chart of days would mark the hours.
      ...(mark === 'line' && { ticks: Math.max(1, Math.min(bands.length - 1, size.width / TICK_SPACING)) }),
      ...(banded && {
        type: 'band',
        domain: bands,
        tickRotate: slanted ? -30 : 0,
        tickFormat: (band: string) => shortened(band, slanted ? 16 : bandCharacters),
      }),
    },
    y: {
      label: yLabel,
      grid: true,
      nice: true,
      tickFormat: Math.max(...points.map(({ y }) => Math.abs(y) || 0)) >= 1e6 ? '~s' : undefined,
    },
    color: series.length > 0 ? { domain: series, range: SERIES_COLOURS } : undefined,
    marks: [...marksOf(mark, points, series.length > 0 ? 'series' : tokenValue('--accent-text')), ...legend],
  }) as SVGSVGElement;
  svg.setAttribute('role', 'img');
  svg.setAttribute('font-size', '11');
  // Plot labels its groups, which ARIA forbids on elements with no role.
  for (const group of svg.querySelectorAll('g[aria-label]')) group.setAttribute('role', 'group');
  Object.assign(svg.style, {
    color: tokenValue('--foreground-muted'),
    background: tokenValue('--surface'),
    fontFamily: tokenValue('--font-sans'),
  });
  return svg;
}
