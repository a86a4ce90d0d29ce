// Calls that change how and where later ones draw.
import { type Arguments, fieldsOf, floored, isObject, numberOr, pairOf } from "../values.ts";
import { readBuffer } from "./buffer.ts";
import { colorOf } from "./color.ts";
import type { Raster } from "./raster.ts";

export function ink(raster: Raster, args: Arguments): void {
  raster.setInk(raster.colors.read(args));
}

export function ink2(raster: Raster, args: Arguments): void {
  raster.secondColor = args[0] === null ? undefined : colorOf(raster.colors.read(args));
}

export function pan(raster: Raster, args: Arguments): void {
  const [x, y = x] = isObject(args[0]) ? pairOf(args[0]) : args;
  raster.panX += Math.floor(numberOr(x, 0));
  raster.panY += Math.floor(numberOr(y, 0));
}

export function unpan(raster: Raster): void {
  raster.panX = raster.panY = 0;
}

export function savepan(raster: Raster): void {
  raster.savedPan = [raster.panX, raster.panY];
}

export function loadpan(raster: Raster): void {
  [raster.panX, raster.panY] = raster.savedPan;
}

/** As on AC, only the long key names count: with `w` and `h` nothing is clipped. */
export function mask(raster: Raster, [area]: Arguments): void {
  const given = fieldsOf(area);
  const [x, y, width, height] = [given.x ?? 0, given.y ?? 0, given.width, given.height].map(floored);
  raster.setMask(Number.isNaN(x + y + width + height) ? undefined : { x, y, width, height });
}

export function unmask(raster: Raster): void {
  raster.setMask(undefined);
}

export function page(raster: Raster, [buffer]: Arguments): void {
  const target = readBuffer(buffer ?? raster.home);
  raster.setTarget(target.pixels === raster.home.pixels ? raster.home : target);
}
