import type { Point } from "../types.ts";
import { direction } from "../values.ts";
import type { Area, Raster } from "./raster.ts";

/**
 * Visits the visible pixels of an area that is turned clockwise about a pivot, giving each one's index and
 * its place (u, v) within the area. Pixels are turned back rather than forwards, which leaves no gaps.
 */
export function forEachTurnedPixel(
  raster: Raster,
  { x, y, width, height }: Area,
  pivot: Point,
  degrees: number,
  visit: (index: number, u: number, v: number) => void,
): void {
  const [cos, sin] = direction(degrees);
  const [toMiddleX, toMiddleY] = [x + width / 2 - pivot.x, y + height / 2 - pivot.y];
  const middleX = pivot.x + toMiddleX * cos - toMiddleY * sin;
  const middleY = pivot.y + toMiddleX * sin + toMiddleY * cos;
  const reachX = (Math.abs(width * cos) + Math.abs(height * sin)) / 2;
  const reachY = (Math.abs(width * sin) + Math.abs(height * cos)) / 2;
  const left = Math.max(Math.floor(middleX - reachX), raster.left);
  const top = Math.max(Math.floor(middleY - reachY), raster.top);
  const right = Math.min(middleX + reachX, raster.right);
  const bottom = Math.min(middleY + reachY, raster.bottom);
  if (!raster.claim(left, top, right, bottom)) return;

  for (let row = top | 0; row < bottom; row++) {
    for (let column = left | 0; column < right; column++) {
      const dx = column + 0.5 - pivot.x;
      const dy = row + 0.5 - pivot.y;
      // Subtracting the corner last gives neighbouring areas exactly the same edge.
      const u = pivot.x + dx * cos + dy * sin - x;
      const v = pivot.y - dx * sin + dy * cos - y;
      if (u >= 0 && u < width && v >= 0 && v < height) visit(row * raster.width + column, u, v);
    }
  }
}
