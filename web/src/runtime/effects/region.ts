import type { Raster } from "../draw/raster.ts";

/** The masked part of a buffer, as an image of its own. */
export interface Region {
  width: number;
  height: number;
  source: Int32Array;
  /** Holds leftovers: an effect writes all of it. */
  result: Int32Array;
}

/** Kept between calls, since effects tend to run on every frame. */
let scratch = new Int32Array(0);

/** Replaces the masked area with what `effect` makes of it. `cost` is its work a pixel, in pixels inked. */
export function applyEffect(raster: Raster, cost: number, effect: (region: Region) => void): void {
  const { words, left, top } = raster;
  const [width, height] = [raster.right - left, raster.bottom - top];
  const size = width * height;
  if (size === 0) return;
  raster.budget.spendPixels(size * cost);
  if (scratch.length < 2 * size) scratch = new Int32Array(2 * size);
  const [source, result] = [scratch.subarray(0, size), scratch.subarray(size, 2 * size)];
  const startOf = (y: number) => (top + y) * raster.width + left;
  for (let y = 0; y < height; y++) source.set(words.subarray(startOf(y), startOf(y) + width), y * width);
  effect({ width, height, source, result });
  for (let y = 0; y < height; y++) words.set(result.subarray(y * width, (y + 1) * width), startOf(y));
}
