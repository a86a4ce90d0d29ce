import { checkPointCount } from "../limits.ts";
import { type Arguments, finite, floored, numberOr, radians, wrap } from "../values.ts";
import { strokeLoop } from "./lines.ts";
import { fillPolygon } from "./polygons.ts";
import type { Raster } from "./raster.ts";

const DEFAULT_PRECISION = 20;
const TURN = 2 * Math.PI;

/** The unit circle at the precision last asked for, and room for it scaled. */
let ring = ringOf(DEFAULT_PRECISION);

function ringOf(precision: number) {
  const count = Math.ceil(360 / precision);
  checkPointCount(count);
  const unit = Float64Array.from({ length: count * 2 }, (_, i) =>
    (i % 2 === 0 ? Math.cos : Math.sin)(radians((i >> 1) * precision)),
  );
  return { precision, count, unit, points: new Float64Array(count * 2) };
}

export function circle(raster: Raster, args: Arguments): void {
  const x = floored(args[0]) + raster.panX;
  const y = floored(args[1]) + raster.panY;
  const radius = finite(args[2]);
  const filled = Boolean(args[3]);
  const thickness = args.length > 4 ? numberOr(args[4], 1) : 1;
  if (filled || thickness > 1) drawOval(raster, x, y, radius, radius, filled, thickness, args[5]);
  else midpointCircle(raster, x, y, Math.floor(Math.abs(radius)));
}

export function oval(
  raster: Raster,
  [x, y, radiusX, radiusY, filled, thickness, precision]: Arguments,
): void {
  const [centerX, centerY] = [floored(x) + raster.panX, floored(y) + raster.panY];
  drawOval(
    raster,
    centerX,
    centerY,
    finite(radiusX),
    finite(radiusY),
    !!filled,
    numberOr(thickness, 1),
    precision,
  );
}

function drawOval(
  raster: Raster,
  x: number,
  y: number,
  radiusX: number,
  radiusY: number,
  filled: boolean,
  thickness: number,
  askedPrecision: unknown,
): void {
  const precision = Math.abs(numberOr(askedPrecision, 0)) || DEFAULT_PRECISION;
  if (precision !== ring.precision) {
    ring = ringOf(precision);
    raster.budget.spendPixels(64 * ring.count);
  }
  const { count, unit, points } = ring;
  raster.budget.spendPixels(4 * count);
  for (let i = 0; i < count * 2; i += 2) {
    points[i] = Math.floor(x + radiusX * unit[i]);
    points[i + 1] = Math.floor(y + radiusY * unit[i + 1]);
  }
  if (filled) fillPolygon(raster, points, count);
  else strokeLoop(raster, points, count, thickness);
}

/** The midpoint algorithm's pixels by formula, so that only visible columns and rows are visited. */
function midpointCircle(raster: Raster, x: number, y: number, radius: number): void {
  const reach = Math.ceil(radius * Math.SQRT1_2);
  const [firstColumn, lastColumn] = [Math.max(x - reach, raster.left), Math.min(x + reach, raster.right - 1)];
  const [firstRow, lastRow] = [Math.max(y - reach, raster.top), Math.min(y + reach, raster.bottom - 1)];
  if (Number.isNaN(firstColumn + firstRow)) return;
  raster.budget.spendPixels(4 * (Math.max(lastColumn - firstColumn, 0) + Math.max(lastRow - firstRow, 0)));
  for (let column = firstColumn; column <= lastColumn; column++) {
    const dx = Math.abs(column - x);
    const dy = Math.floor(Math.sqrt(radius * radius - dx * dx) + 0.5);
    if (dx > dy) continue;
    raster.plot(column, y - dy);
    if (dy > 0) raster.plot(column, y + dy);
  }
  for (let row = firstRow; row <= lastRow; row++) {
    const dy = Math.abs(row - y);
    const dx = Math.floor(Math.sqrt(radius * radius - dy * dy) + 0.5);
    if (dy >= dx) continue;
    raster.plot(x - dx, row);
    raster.plot(x + dx, row);
  }
}

/** A filled wedge, clockwise from `start` to `end` in radians. */
export function pie(raster: Raster, args: Arguments): void {
  const [x, y] = [floored(args[0]) + raster.panX, floored(args[1]) + raster.panY];
  const [radius, start, end] = [Math.abs(finite(args[2])), finite(args[3]), finite(args[4])];
  const sweep = end - start >= TURN ? TURN : wrap(end - start, TURN);
  if (!(sweep > 0)) return;
  const steps = Math.ceil(sweep / radians(5));
  const points = new Float64Array(2 * (steps + 2));
  points.set([x, y]);
  for (let step = 0; step <= steps; step++) {
    const angle = start + (sweep * step) / steps;
    points[2 * step + 2] = Math.round(x + radius * Math.cos(angle));
    points[2 * step + 3] = Math.round(y + radius * Math.sin(angle));
  }
  raster.budget.spendPixels(64 * steps);
  fillPolygon(raster, points, steps + 2);
}
