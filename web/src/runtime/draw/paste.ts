import type { PixelBuffer } from "../types.ts";
import { type Arguments, clamp, type Fields, fieldsOf, isObject, numberOr, pairOf } from "../values.ts";
import { readBuffer, wordsOf } from "./buffer.ts";
import { blend } from "./pixel.ts";
import type { Area, Raster } from "./raster.ts";
import { forEachTurnedPixel } from "./turned.ts";

/** A buffer, the part of it to take, and the size that part is to have. */
interface Sprite {
  buffer: PixelBuffer;
  crop: Area;
  width: number;
  height: number;
  mirrorX: boolean;
  mirrorY: boolean;
  angle: number;
  anchor: unknown;
}

/** Nothing is drawn for a buffer that a piece has yet to make. */
export function paste(raster: Raster, [from, x, y, scale]: Arguments): void {
  if (!from) return;
  const sprite = readSprite(from, isObject(scale) ? scale : { scale });
  const [left, top] = isObject(x) ? pairOf(x) : [x, y];
  drawSprite(raster, sprite, numberOr(left, 0), numberOr(top, 0));
}

export function stamp(raster: Raster, [from, x, y, scale, angle]: Arguments): void {
  if (!from) return;
  const sprite = readSprite(from, isObject(scale) ? { angle, ...scale } : { scale, angle });
  drawSprite(raster, sprite, numberOr(x, 0) - sprite.width / 2, numberOr(y, 0) - sprite.height / 2);
}

function readSprite(from: unknown, options: Fields): Sprite {
  if (typeof from === "string") throw new TypeError("pictures cannot be loaded by name; pass a painting");
  const buffer = readBuffer(fieldsOf(from).painting ?? from);
  const given = fieldsOf(options.crop ?? fieldsOf(from).crop);
  const within = (value: unknown, fallback: number, most: number) =>
    clamp(Math.floor(numberOr(value, fallback)), 0, most);
  const [x, y] = [within(given.x, 0, buffer.width), within(given.y, 0, buffer.height)];
  const crop = {
    x,
    y,
    width: within(given.w ?? given.width, buffer.width, buffer.width - x),
    height: within(given.h ?? given.height, buffer.height, buffer.height - y),
  };
  const scale = options.scale ?? options;
  const [scaleX, scaleY] = (isObject(scale) ? pairOf(scale) : [scale, scale]).map((n) => numberOr(n, 1));
  return {
    buffer,
    crop,
    width: Math.round(Math.abs(numberOr(options.width, crop.width * scaleX))),
    height: Math.round(Math.abs(numberOr(options.height, crop.height * scaleY))),
    mirrorX: scaleX < 0,
    mirrorY: scaleY < 0,
    angle: numberOr(options.angle, 0) % 360,
    anchor: options.anchor,
  };
}

function drawSprite(raster: Raster, sprite: Sprite, x: number, y: number): void {
  if (sprite.crop.width === 0 || sprite.crop.height === 0) return;
  let source = wordsOf(sprite.buffer);
  if (source.buffer === raster.words.buffer) {
    raster.budget.spendPixels(source.length);
    source = source.slice();
  }
  const draw = sprite.angle === 0 ? drawUpright : drawTurned;
  draw(raster, sprite, source, Math.floor(x) + raster.panX, Math.floor(y) + raster.panY);
}

/** The source column or row under a point `along` the sprite's `size`. */
function nearest(along: number, size: number, start: number, count: number, mirrored: boolean): number {
  const step = Math.min(Math.floor((along * count) / size), count - 1);
  return start + (mirrored ? count - 1 - step : step);
}

function drawUpright(raster: Raster, sprite: Sprite, source: Int32Array, x: number, y: number): void {
  const { crop, width, height } = sprite;
  if (!raster.claim(x, y, x + width, y + height)) return;
  const left = Math.max(x, raster.left) | 0;
  const columns = new Int32Array(Math.min(x + width, raster.right) - left);
  for (let i = 0; i < columns.length; i++)
    columns[i] = nearest(left + i - x, width, crop.x, crop.width, sprite.mirrorX);
  const { words } = raster;
  for (let row = Math.max(y, raster.top) | 0; row < Math.min(y + height, raster.bottom); row++) {
    const from = (nearest(row - y, height, crop.y, crop.height, sprite.mirrorY) * sprite.buffer.width) | 0;
    for (let i = 0, to = row * raster.width + left; i < columns.length; i++, to++) {
      words[to] = blend(source[from + columns[i]], words[to]);
    }
  }
}

function drawTurned(raster: Raster, sprite: Sprite, source: Int32Array, x: number, y: number): void {
  const { crop, width, height } = sprite;
  const [anchorX, anchorY] = pairOf(sprite.anchor);
  const pivot = { x: x + numberOr(anchorX, width / 2), y: y + numberOr(anchorY, height / 2) };
  const { words } = raster;
  forEachTurnedPixel(raster, { x, y, width, height }, pivot, sprite.angle, (index, u, v) => {
    const column = nearest(u, width, crop.x, crop.width, sprite.mirrorX);
    const row = nearest(v, height, crop.y, crop.height, sprite.mirrorY);
    words[index] = blend(source[row * sprite.buffer.width + column], words[index]);
  });
}
