import { along, blend } from "./pixel.ts";
import type { Raster } from "./raster.ts";

/** A line of any thickness, both ends included. */
export function stroke(raster: Raster, x0: number, y0: number, x1: number, y1: number, thickness = 1): void {
  if (Number.isNaN(x0 + y0 + x1 + y1)) return;
  const radius = Math.floor((thickness - 1) / 2);
  if (radius > 0) roundStroke(raster, x0, y0, x1, y1, radius);
  else if (
    !raster.fade &&
    raster.secondColor === undefined &&
    raster.contains(x0, y0) &&
    raster.contains(x1, y1)
  ) {
    visibleLine(raster, x0 | 0, y0 | 0, x1 | 0, y1 | 0);
  } else clippedLine(raster, x0, y0, x1, y1);
}

/** Joins the first `count` points of a flat list of x and y. */
export function strokePath(raster: Raster, points: Float64Array, count: number, thickness: number): void {
  for (let i = 2; i < count * 2; i += 2) {
    stroke(raster, points[i - 2], points[i - 1], points[i], points[i + 1], thickness);
  }
}

export function strokeLoop(raster: Raster, points: Float64Array, count: number, thickness: number): void {
  if (count === 0) return;
  strokePath(raster, points, count, thickness);
  stroke(raster, points[count * 2 - 2], points[count * 2 - 1], points[0], points[1], thickness);
}

function shadesOf({ fade, color, secondColor, erasing }: Raster): number[] | undefined {
  if (fade) return fade.reverse ? fade.stops.toReversed() : fade.stops;
  return secondColor === undefined || erasing ? undefined : [color, secondColor];
}

/** Bresenham's line, for the usual case of one colour and nothing to clip. */
function visibleLine(raster: Raster, x0: number, y0: number, x1: number, y1: number): void {
  const dx = Math.abs(x1 - x0);
  const dy = Math.abs(y1 - y0);
  const stepX = x1 < x0 ? -1 : 1;
  const stepY = y1 < y0 ? -raster.width : raster.width;
  const long = Math.max(dx, dy);
  const short = Math.min(dx, dy);
  const forward = dx >= dy ? stepX : stepY;
  const sideways = dx >= dy ? stepY : stepX;
  raster.budget.spendPixels(long + 1);
  let index = y0 * raster.width + x0;
  for (let i = 0, error = long; i <= long; i++) {
    raster.put(index);
    error -= 2 * short;
    // All ones when it is time to step sideways: a branch here would be mispredicted half the time.
    const due = error >> 31;
    index += forward + (sideways & due);
    error += (2 * long) & due;
  }
}

/** The same pixels by formula, so that only the visible steps are taken. */
function clippedLine(raster: Raster, x0: number, y0: number, x1: number, y1: number): void {
  const flat = Math.abs(x1 - x0) >= Math.abs(y1 - y0);
  const start = flat ? x0 : y0;
  const end = flat ? x1 : y1;
  const drift = flat ? y1 - y0 : x1 - x0;
  const long = Math.max(Math.abs(end - start), 1);
  const first = Math.max(Math.min(start, end), flat ? raster.left : raster.top);
  const last = Math.min(Math.max(start, end), (flat ? raster.right : raster.bottom) - 1);
  if (first > last) return;
  raster.budget.spendPixels(4 * (last - first + 1));
  const shades = shadesOf(raster);
  for (let position = first; position <= last; position++) {
    const step = Math.abs(position - start);
    const aside = Math.sign(drift) * Math.floor((2 * step * Math.abs(drift) + long - 1) / (2 * long));
    const x = flat ? position : x0 + aside;
    const y = flat ? y0 + aside : position;
    if (shades) shade(raster, x, y, along(shades, step / long));
    else raster.plot(x, y);
  }
}

function shade(raster: Raster, x: number, y: number, color: number): void {
  if (!raster.contains(x, y)) return;
  const index = y * raster.width + x;
  raster.words[index] = blend(color, raster.words[index]);
}

/** Every pixel within `radius` of the segment, once, as one span a row. */
function roundStroke(raster: Raster, x0: number, y0: number, x1: number, y1: number, radius: number): void {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const lengthSquared = dx * dx + dy * dy;
  const reach = radius * Math.sqrt(lengthSquared);
  const shades = shadesOf(raster);
  const lastRow = Math.min(Math.max(y0, y1) + radius, raster.bottom - 1);
  for (let y = Math.max(Math.min(y0, y1) - radius, raster.top); y <= lastRow; y++) {
    const down = y - y0;
    // The body is where the row is both near the line and between its ends.
    let from = Math.max(
      lowest(dy, down * dx - reach, down * dx + reach),
      lowest(dx, -down * dy, lengthSquared - down * dy),
    );
    let to = Math.min(
      highest(dy, down * dx - reach, down * dx + reach),
      highest(dx, -down * dy, lengthSquared - down * dy),
    );
    if (from > to || lengthSquared === 0) [from, to] = [Infinity, -Infinity];
    // A cap that misses the row has a half-width of NaN, which fails both comparisons.
    const startCap = Math.sqrt(radius * radius - down * down);
    const endCap = Math.sqrt(radius * radius - (down - dy) ** 2);
    if (-startCap < from) from = -startCap;
    if (startCap > to) to = startCap;
    if (dx - endCap < from) from = dx - endCap;
    if (dx + endCap > to) to = dx + endCap;

    const left = Math.max(x0 + Math.ceil(from), raster.left);
    const right = Math.min(x0 + Math.floor(to) + 1, raster.right);
    raster.budget.spendPixels(8 + Math.max(right - left, 0));
    if (!shades) raster.span(y, left, right);
    else {
      for (let x = left; x < right; x++) {
        shade(raster, x, y, along(shades, ((x - x0) * dx + down * dy) / (lengthSquared || 1)));
      }
    }
  }
}

/** The least x for which `slope * x` lies from `low` to `high`. */
function lowest(slope: number, low: number, high: number): number {
  if (slope === 0) return low <= 0 && high >= 0 ? -Infinity : Infinity;
  return (slope > 0 ? low : high) / slope;
}

const highest = (slope: number, low: number, high: number) => -lowest(-slope, low, high);
