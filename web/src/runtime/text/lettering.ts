// Puts glyphs on the raster.
import type { Raster } from "../draw/raster.ts";
import { forEachTurnedPixel } from "../draw/turned.ts";
import type { Point } from "../types.ts";
import type { Glyph } from "./font.ts";

export interface Lettering {
  size: number;
  thickness: number;
  /** Degrees clockwise about `pivot`. */
  rotation: number;
  pivot: Point;
}

export function drawGlyph(
  raster: Raster,
  { rows, advance }: Glyph,
  x: number,
  y: number,
  style: Lettering,
): void {
  const { size, thickness, rotation } = style;
  const beyond = x - thickness >= raster.right || x + advance * size + thickness < raster.left;
  if (beyond && rotation === 0) return;
  // A stroke is already `size` thick.
  const extra = Math.max(Math.floor(thickness - Math.max(size, 1)), 0);
  const before = Math.floor(extra / 2);
  for (let row = 0; row < rows.length; row++) {
    const top = Math.floor(y + row * size);
    const height = Math.max(Math.floor(y + (row + 1) * size) - top, 1);
    for (let column = 0, bits = rows[row]; bits !== 0; column++, bits >>= 1) {
      if ((bits & 1) === 0) continue;
      const left = Math.floor(x + column * size);
      const width = Math.max(Math.floor(x + (column + 1) * size) - left, 1);
      drawPatch(raster, left - before, top - before, width + extra, height + extra, style);
    }
  }
}

/** A rectangle of the text before it is rotated. */
export function drawPatch(
  raster: Raster,
  x: number,
  y: number,
  width: number,
  height: number,
  style: Lettering,
): void {
  if (style.rotation === 0) raster.rectangle(x, y, width, height);
  else
    forEachTurnedPixel(raster, { x, y, width, height }, style.pivot, style.rotation, (index) =>
      raster.put(index),
    );
}
