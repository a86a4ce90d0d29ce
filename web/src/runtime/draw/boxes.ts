import { type Arguments, direction, finite, isList, isObject, randomBelow } from "../values.ts";
import { colorOf, type Fade } from "./color.ts";
import { along, blend, WHITE } from "./pixel.ts";
import type { Area, Raster } from "./raster.ts";

const boxMode = /^(fill|outline|out|inline|in|center|)(?::(\d*\.?\d+))?(\*center)?$/;

export function wipe(raster: Raster, args: Arguments): void {
  const ink = args.length === 0 ? WHITE : raster.colors.read(args);
  if (typeof ink === "number") {
    overwrite(raster, ink);
    if (raster.target === raster.home) raster.ground = ink;
    return;
  }
  overwrite(raster, 0);
  const { left, top, right, bottom } = raster;
  if (ink.fade) fillFade(raster, ink.fade, { x: left, y: top, width: right - left, height: bottom - top });
  else if (!ink.erase) overwrite(raster, colorOf(ink));
}

export function overwrite(raster: Raster, color: number): void {
  const { words, width, left, top, right, bottom } = raster;
  if (!raster.claim(left, top, right, bottom)) return;
  if (right - left === width) words.fill(color, top * width, bottom * width);
  else for (let y = top; y < bottom; y++) words.fill(color, y * width + left, y * width + right);
}

export function box(raster: Raster, args: Arguments): void {
  const first = args[0];
  if (!isObject(first)) {
    const square = args.length === 3 || typeof args[3] === "string";
    drawBox(raster, first, args[1], args[2], square ? args[2] : args[3], square ? args[3] : args[4]);
  } else if (isList(first)) {
    drawBox(raster, first[0], first[1], first[2], first[3] ?? first[2], args[1]);
  } else {
    const width = first.w ?? first.width;
    drawBox(raster, first.x ?? 0, first.y ?? 0, width, first.h ?? first.height ?? width, args[1]);
  }
}

function side(value: unknown, whole: number): number {
  const n = value === Infinity ? whole : finite(value);
  return n < 0 ? Math.floor(n) : Math.ceil(n);
}

function drawBox(raster: Raster, atX: unknown, atY: unknown, w: unknown, h: unknown, mode: unknown): void {
  const signedWidth = side(w, raster.width);
  const signedHeight = side(h, raster.height);
  if (!signedWidth || !signedHeight) return;
  const width = Math.abs(signedWidth);
  const height = Math.abs(signedHeight);
  const parts = mode === undefined || mode === "fill" ? undefined : boxMode.exec(String(mode));
  if (parts === null) return;

  const centred = parts !== undefined && (parts[1] === "center" || parts[3] !== undefined);
  const anchorX = atX === undefined ? randomBelow(raster.width) : finite(atX);
  const anchorY = atY === undefined ? randomBelow(raster.height) : finite(atY);
  const x = Math.floor(anchorX + (centred ? -width / 2 : Math.min(signedWidth, 0))) + raster.panX;
  const y = Math.floor(anchorY + (centred ? -height / 2 : Math.min(signedHeight, 0))) + raster.panY;

  if (parts?.[1].startsWith("out") || parts?.[1].startsWith("in")) {
    const thickness = Math.floor(finite(parts[2] ?? 1));
    const grown = parts[1].startsWith("out") ? thickness : 0;
    border(
      raster,
      { x: x - grown, y: y - grown, width: width + 2 * grown, height: height + 2 * grown },
      thickness,
    );
  } else if (raster.fade) fillFade(raster, raster.fade, { x, y, width, height });
  else raster.rectangle(x, y, width, height);
}

/** Four bars just inside the area, which never overlap. */
function border(raster: Raster, { x, y, width, height }: Area, thickness: number): void {
  if (2 * thickness >= Math.min(width, height)) {
    raster.rectangle(x, y, width, height);
    return;
  }
  raster.rectangle(x, y, width, thickness);
  raster.rectangle(x, y + height - thickness, width, thickness);
  raster.rectangle(x, y + thickness, thickness, height - 2 * thickness);
  raster.rectangle(x + width - thickness, y + thickness, thickness, height - 2 * thickness);
}

/** The first stop falls on the area's first pixel in the fade's direction, and the last on its last. */
function fillFade(raster: Raster, fade: Fade, { x, y, width, height }: Area): void {
  if (!raster.claim(x, y, x + width, y + height)) return;
  const [dx, dy] =
    fade.direction === "diagonal" ? [height - 1 || 1, width - 1 || 1] : direction(fade.direction);
  const start = Math.min(0, dx * (width - 1)) + Math.min(0, dy * (height - 1));
  const length = Math.abs(dx) * (width - 1) + Math.abs(dy) * (height - 1) || 1;
  const stops = fade.reverse ? fade.stops.toReversed() : fade.stops;
  const [left, right] = [Math.max(x, raster.left) | 0, Math.min(x + width, raster.right) | 0];
  const [top, bottom] = [Math.max(y, raster.top) | 0, Math.min(y + height, raster.bottom) | 0];
  const colorAt = (column: number, row: number) =>
    along(stops, ((column - x) * dx + (row - y) * dy - start) / length);

  const { words } = raster;
  const colors = new Int32Array(right - left);
  for (let row = top; row < bottom; row++) {
    if (dx === 0) colors.fill(colorAt(left, row));
    else if (dy !== 0 || row === top)
      for (let i = 0; i < colors.length; i++) colors[i] = colorAt(left + i, row);
    for (let i = 0, index = row * raster.width + left; i < colors.length; i++, index++) {
      words[index] = blend(colors[i], words[index]);
    }
  }
}
