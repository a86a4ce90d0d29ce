// Effects that move pixels. Whatever leaves one edge comes back at the other.
import type { Raster } from "../draw/raster.ts";
import { type Arguments, numberOr, wrap } from "../values.ts";
import { applyEffect, type Region } from "./region.ts";

const ZOOM_STEP = 0.05;
const GENTLE_ZOOM = 0.1;

/** Adds `amount` to what was carried, and takes out the whole steps. */
function takeWhole(raster: Raster, key: keyof Raster["carried"], amount: number): number {
  const total = raster.carried[key] + amount;
  // The nudge lets ten tenths make one.
  const whole = Math.trunc(total + Math.sign(total) * 1e-9);
  raster.carried[key] = total - whole;
  return whole;
}

/** For warps in which a column or a row moves as one. */
function resample(
  { width, height, source, result }: Region,
  columnFor: (x: number) => number,
  rowFor: (y: number) => number,
): void {
  const columns = new Int32Array(width).map((_, x) => wrap(columnFor(x), width));
  for (let y = 0, to = 0; y < height; y++) {
    const from = (wrap(rowFor(y), height) * width) | 0;
    for (let x = 0; x < width; x++) result[to++] = source[from + columns[x]];
  }
}

function sample({ width, height, source }: Region, x: number, y: number): number {
  const column = Math.floor(x + 0.5);
  const row = Math.floor(y + 0.5);
  const inside = column >= 0 && column < width && row >= 0 && row < height;
  return source[inside ? row * width + column : wrap(row, height) * width + wrap(column, width)];
}

function centreOf(raster: Raster, { width, height }: Region, x: unknown, y: unknown): [number, number] {
  return [
    numberOr(x, raster.left + (width >> 1)) - raster.left,
    numberOr(y, raster.top + (height >> 1)) - raster.top,
  ];
}

export function scroll(raster: Raster, args: Arguments): void {
  const dx = takeWhole(raster, "scrollX", numberOr(args[0], 0));
  const dy = takeWhole(raster, "scrollY", numberOr(args[1], 0));
  if (dx === 0 && dy === 0) return;
  applyEffect(raster, 2, (region) =>
    resample(
      region,
      (x) => x - dx,
      (y) => y - dy,
    ),
  );
}

export function flip(raster: Raster): void {
  applyEffect(raster, 2, (region) =>
    resample(
      region,
      (x) => x,
      (y) => region.height - 1 - y,
    ),
  );
}

export function zoom(raster: Raster, [asked, anchorX, anchorY]: Arguments): void {
  let level = numberOr(asked, 1);
  if (Math.abs(level - 1) < GENTLE_ZOOM)
    level = 1 + ZOOM_STEP * takeWhole(raster, "zoom", (level - 1) / ZOOM_STEP);
  if (level === 1 || level === 0) return;
  const about = (anchor: number) => (n: number) => Math.floor(anchor + (n + 0.5 - anchor) / level);
  applyEffect(raster, 2, (region) =>
    resample(
      region,
      about(numberOr(anchorX, 0.5) * region.width),
      about(numberOr(anchorY, 0.5) * region.height),
    ),
  );
}

export function spin(raster: Raster, [asked, atX, atY]: Arguments): void {
  const steps = takeWhole(raster, "spin", numberOr(asked, 0));
  if (steps === 0) return;
  applyEffect(raster, 30, (region) => {
    const [centreX, centreY] = centreOf(raster, region, atX, atY);
    for (let y = 0, to = 0; y < region.height; y++) {
      for (let x = 0; x < region.width; x++) {
        const dx = x - centreX;
        const dy = y - centreY;
        const angle = steps / (Math.sqrt(dx * dx + dy * dy) || 1);
        const cos = Math.cos(angle);
        const sin = Math.sin(angle);
        region.result[to++] = sample(region, centreX + dx * cos + dy * sin, centreY - dx * sin + dy * cos);
      }
    }
  });
}

/** Moves every pixel `strength` pixels towards a point. */
export function suck(raster: Raster, [asked, atX, atY]: Arguments): void {
  const strength = numberOr(asked, 1);
  applyEffect(raster, 10, (region) => {
    const [centreX, centreY] = centreOf(raster, region, atX, atY);
    for (let y = 0, to = 0; y < region.height; y++) {
      for (let x = 0; x < region.width; x++) {
        const dx = x - centreX;
        const dy = y - centreY;
        const stretch = 1 + strength / (Math.sqrt(dx * dx + dy * dy) || 1);
        region.result[to++] = sample(region, centreX + dx * stretch, centreY + dy * stretch);
      }
    }
  });
}

/** Slides each row, and each column, by its distance from the middle times the factor. */
export function shear(raster: Raster, args: Arguments): void {
  const [slideX, slideY] = [numberOr(args[0], 0), numberOr(args[1], 0)];
  applyEffect(raster, 10, (region) => {
    const [centreX, centreY] = [region.width >> 1, region.height >> 1];
    for (let y = 0, to = 0; y < region.height; y++) {
      for (let x = 0; x < region.width; x++) {
        region.result[to++] = sample(region, x - slideX * (y - centreY), y - slideY * (x - centreX));
      }
    }
  });
}
