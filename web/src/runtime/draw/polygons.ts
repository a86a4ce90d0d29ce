import { limits } from "../limits.ts";
import type { Raster } from "./raster.ts";

// Where the outline crosses each row on its way down, and on its way up.
const descending = new Float64Array(limits.bufferSide);
const ascending = new Float64Array(limits.bufferSide);

/**
 * Fills the first `count` points of a flat list of whole x and y, by the even-odd rule.
 * A span runs from floor(left) to before ceil(right), and the bottom row is left out.
 */
export function fillPolygon(raster: Raster, points: Float64Array, count: number): void {
  let left = Infinity;
  let right = -Infinity;
  let top = Infinity;
  let bottom = -Infinity;
  let travelled = 0;
  for (let i = 0, previousY = points[count * 2 - 1]; i < count * 2; i += 2) {
    const x = points[i];
    const y = points[i + 1];
    if (Number.isNaN(x + y)) return;
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < top) top = y;
    if (y > bottom) bottom = y;
    travelled += Math.abs(y - previousY);
    previousY = y;
  }
  if (!raster.claim(left, top, right, bottom)) return;
  const firstRow = Math.max(top, raster.top) | 0;
  const endRow = Math.min(bottom, raster.bottom) | 0;
  const crossesRowsTwice = travelled === 2 * (bottom - top) && endRow <= descending.length;
  if (crossesRowsTwice) fillSingleSpans(raster, points, count, firstRow, endRow);
  else fillEvenOdd(raster, points, count, firstRow, endRow);
}

/** Triangles, ovals and whatever else needs no sorting. */
function fillSingleSpans(
  raster: Raster,
  points: Float64Array,
  count: number,
  firstRow: number,
  endRow: number,
): void {
  let x0 = points[count * 2 - 2];
  let y0 = points[count * 2 - 1];
  for (let i = 0; i < count * 2; i += 2) {
    const x1 = points[i];
    const y1 = points[i + 1];
    const from = Math.max(Math.min(y0, y1), firstRow);
    const to = Math.min(Math.max(y0, y1), endRow);
    if (from < to) {
      const side = y1 > y0 ? descending : ascending;
      for (let y = from | 0, end = to | 0; y < end; y++) side[y] = ((y - y0) * (x1 - x0)) / (y1 - y0) + x0;
    }
    x0 = x1;
    y0 = y1;
  }
  for (let y = firstRow; y < endRow; y++) {
    const a = descending[y];
    const b = ascending[y];
    raster.span(y, Math.floor(Math.min(a, b)), Math.ceil(Math.max(a, b)));
  }
}

function fillEvenOdd(
  raster: Raster,
  points: Float64Array,
  count: number,
  firstRow: number,
  endRow: number,
): void {
  const crossings: number[][] = Array.from({ length: endRow - firstRow }, () => []);
  for (let i = 0, j = count * 2 - 2; i < count * 2; j = i, i += 2) {
    const [x0, y0, x1, y1] = [points[j], points[j + 1], points[i], points[i + 1]];
    const from = Math.max(Math.min(y0, y1), firstRow);
    const to = Math.min(Math.max(y0, y1), endRow);
    // Storing and sorting a crossing costs about as much as inking this many pixels.
    raster.budget.spendPixels(64 * Math.max(to - from, 0));
    for (let y = from; y < to; y++) crossings[y - firstRow].push(((y - y0) * (x1 - x0)) / (y1 - y0) + x0);
  }
  for (const [row, unsorted] of crossings.entries()) {
    const xs = unsorted.sort((a, b) => a - b);
    // Rounding outwards can make neighbours overlap, and translucent ink would show it.
    for (let i = 0, inkedTo = -Infinity; i < xs.length; i += 2) {
      const end = Math.ceil(xs[i + 1]);
      raster.span(firstRow + row, Math.max(Math.floor(xs[i]), inkedTo), end);
      inkedTo = end;
    }
  }
}
