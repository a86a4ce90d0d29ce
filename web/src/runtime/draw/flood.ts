import { type Arguments, floored } from "../values.ts";
import { alpha } from "./pixel.ts";
import type { Raster } from "./raster.ts";

export function flood(raster: Raster, [atX, atY, ...color]: Arguments): void {
  const [x, y] = [floored(atX) + raster.panX, floored(atY) + raster.panY];
  if (!raster.contains(x, y)) return;
  raster.withInk(color[0] === undefined ? raster.ink : raster.colors.read(color), () =>
    floodFrom(raster, x | 0, y | 0),
  );
}

/** Inks a whole run at a time, and looks for more above and below it. */
function floodFrom(raster: Raster, startX: number, startY: number): void {
  const { words, width } = raster;
  const start = startY * width + startX;
  const target = words[start];
  if (alpha(target) === 0) return;
  // Ink that leaves this colour as it is would send the fill round for ever.
  raster.put(start);
  if (words[start] === target) return;
  words[start] = target;

  const seeds = [start];
  for (let seed = seeds.pop(); seed !== undefined; seed = seeds.pop()) {
    if (words[seed] !== target) continue;
    const y = Math.floor(seed / width);
    let [from, to] = [seed, seed + 1];
    while (from > y * width + raster.left && words[from - 1] === target) from--;
    while (to < y * width + raster.right && words[to] === target) to++;
    raster.budget.spendPixels(4 * (to - from));
    raster.run(from, to);
    for (const row of [y - 1, y + 1]) {
      if (row < raster.top || row >= raster.bottom) continue;
      const shift = (row - y) * width;
      for (let i = from + shift; i < to + shift; i++) {
        if (words[i] === target && (i === from + shift || words[i - 1] !== target)) seeds.push(i);
      }
    }
  }
}
