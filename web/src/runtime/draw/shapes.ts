// The argument forms of points, lines and polygons.
import { checkPointCount } from "../limits.ts";
import {
  type Arguments,
  direction,
  finite,
  floored,
  isList,
  isObject,
  numberOr,
  pairOf,
  randomBelow,
} from "../values.ts";
import { stroke, strokeLoop, strokePath } from "./lines.ts";
import { fillPolygon } from "./polygons.ts";
import type { Raster } from "./raster.ts";

const outlineModes: unknown[] = ["outline", "out", "inline", "in"];
const corners = new Float64Array(6);

function flooredOrRandom(value: unknown, size: number): number {
  const n = floored(value);
  return Number.isNaN(n) ? randomBelow(size) : n;
}

export function plot(raster: Raster, args: Arguments): void {
  const place = isObject(args[0]) ? pairOf(args[0]) : args;
  raster.plot(floored(place[0]), floored(place[1]));
}

export function point(raster: Raster, args: Arguments): void {
  const place = isObject(args[0]) ? pairOf(args[0]) : args;
  const x = floored(place[0] ?? randomBelow(raster.width));
  const y = floored(place[1] ?? randomBelow(raster.height));
  raster.plot(x + raster.panX, y + raster.panY);
}

export function line(raster: Raster, args: Arguments): void {
  const ends = isObject(args[0]) ? lineFromObjects(args) : args;
  stroke(
    raster,
    flooredOrRandom(ends[0], raster.width) + raster.panX,
    flooredOrRandom(ends[1], raster.height) + raster.panY,
    flooredOrRandom(ends[2], raster.width) + raster.panX,
    flooredOrRandom(ends[3], raster.height) + raster.panY,
    ends.length > 4 ? numberOr(ends[4], 1) : 1,
  );
}

function lineFromObjects([first, second, third]: Arguments): Arguments {
  if (isObject(second)) return [...pairOf(first), ...pairOf(second), third];
  if (isList(first)) return [first[0], first[1], first[2], first[3], second];
  const { x0, y0, x1, y1, thickness } = first as Record<string, unknown>;
  return [x0, y0, x1, y1, thickness ?? second];
}

export function lineAngle(raster: Raster, args: Arguments): void {
  const [x, y, length, degrees] = [0, 1, 2, 3].map((i) => finite(args[i]));
  const [dx, dy] = direction(degrees);
  line(raster, [x, y, x + dx * length, y + dy * length]);
}

export function tri(raster: Raster, args: Arguments): void {
  const first = args[0];
  let points: Float64Array = corners;
  let mode: unknown;
  if (!isObject(first)) {
    for (let i = 0; i < 6; i++) corners[i] = floored(args[i]) + (i % 2 === 0 ? raster.panX : raster.panY);
    mode = args[6];
  } else if (isObject(args[2])) {
    [points, mode] = [readPoints(raster, args.slice(0, 3)), args[3]];
  } else {
    points = readPoints(raster, isList(first) ? first : first.points);
    mode = first.mode ?? args[1];
  }
  if (points.length < 6) return;
  if (mode !== undefined && outlineModes.includes(mode)) strokeLoop(raster, points, 3, 1);
  else fillPolygon(raster, points, 3);
}

/** As on AC, a list is always filled, whatever follows it, and loose numbers draw nothing. */
export function shape(raster: Raster, [first]: Arguments): void {
  if (!isObject(first)) return;
  const points = readPoints(raster, isList(first) ? first : first.points);
  if (isList(first) || first.filled) fillPolygon(raster, points, points.length / 2);
  else strokeLoop(raster, points, points.length / 2, numberOr(first.thickness, 1));
}

export function poly(raster: Raster, [list]: Arguments): void {
  pline(raster, [list, 1]);
}

export function pline(raster: Raster, [list, thickness]: Arguments): void {
  const points = readPoints(raster, list);
  strokePath(raster, points, points.length / 2, numberOr(thickness, 1));
}

/** `[[x, y], …]`, `[{x, y}, …]` or `[x, y, …]`, as a flat list, floored and panned. */
function readPoints(raster: Raster, list: unknown): Float64Array {
  if (!isList(list)) throw new TypeError("expected a list of points");
  const nested = isObject(list[0]);
  const count = nested ? list.length : Math.floor(list.length / 2);
  checkPointCount(count);
  raster.budget.spendPixels(16 * count);
  const points = new Float64Array(count * 2);
  for (let i = 0; i < count; i++) {
    const place = nested ? pairOf(list[i]) : [list[2 * i], list[2 * i + 1]];
    points[2 * i] = floored(place[0]) + raster.panX;
    points[2 * i + 1] = floored(place[1]) + raster.panY;
  }
  return points;
}
