// Effects that recolour pixels.
import { alpha, blue, green, pack, red } from "../draw/pixel.ts";
import type { Raster } from "../draw/raster.ts";
import { type Arguments, clamp, numberOr } from "../values.ts";
import { applyEffect, type Region } from "./region.ts";

const WIDEST_BLUR = 16;
const MID_GREY = 128;

export function invert(raster: Raster): void {
  applyEffect(raster, 2, ({ source, result }) => {
    for (let i = 0; i < source.length; i++) result[i] = source[i] ^ 0xffffff;
  });
}

export function contrast(raster: Raster, [asked]: Arguments): void {
  const level = numberOr(asked, 1);
  const curve = new Uint8ClampedArray(256).map((_, value) => MID_GREY + (value - MID_GREY) * level);
  applyEffect(raster, 3, ({ source, result }) => {
    for (let i = 0; i < source.length; i++) {
      const pixel = source[i];
      result[i] = pack(curve[red(pixel)], curve[green(pixel)], curve[blue(pixel)], alpha(pixel));
    }
  });
}

/** Darkest first, in reading order. */
export function sort(raster: Raster): void {
  const brightness = (pixel: number) => (77 * red(pixel) + 150 * green(pixel) + 29 * blue(pixel)) >> 8;
  applyEffect(raster, 6, ({ source, result }) => {
    const starts = new Int32Array(257);
    for (const pixel of source) starts[brightness(pixel) + 1]++;
    for (let level = 1; level < starts.length; level++) starts[level] += starts[level - 1];
    for (const pixel of source) result[starts[brightness(pixel)]++] = pixel;
  });
}

export function blur(raster: Raster, [asked]: Arguments): void {
  const strength = Math.min(numberOr(asked, 1), WIDEST_BLUR);
  if (strength <= 0) return;
  const weights = gaussian(strength);
  applyEffect(raster, 3 * weights.length, (region) => smooth(region, weights));
}

/** Pushes each pixel away from its blurred self. */
export function sharpen(raster: Raster, [asked]: Arguments): void {
  const strength = numberOr(asked, 1);
  const away = (value: number, soft: number) => clamp(Math.round(value + (value - soft) * strength), 0, 255);
  applyEffect(raster, 25, (region) => {
    smooth(region, gaussian(1));
    const { source, result } = region;
    for (let i = 0; i < source.length; i++) {
      const pixel = source[i];
      const soft = result[i];
      result[i] = pack(
        away(red(pixel), red(soft)),
        away(green(pixel), green(soft)),
        away(blue(pixel), blue(soft)),
        alpha(pixel),
      );
    }
  });
}

/** Whole weights that sum to 256, so that an even colour stays as it is. */
function gaussian(strength: number): Int32Array {
  const radius = Math.ceil(strength);
  const sigma = 0.35 + strength / 2;
  const curve = Array.from({ length: 2 * radius + 1 }, (_, i) =>
    Math.exp(-(((i - radius) / sigma) ** 2) / 2),
  );
  const total = curve.reduce((sum, weight) => sum + weight);
  const weights = Int32Array.from(curve, (weight) => Math.round((256 * weight) / total));
  weights[radius] += 256 - weights.reduce((sum, weight) => sum + weight);
  return weights;
}

function smooth({ width, height, source, result }: Region, weights: Int32Array): void {
  const turned = new Int32Array(source.length);
  smoothRowsIntoColumns(source, turned, width, height, weights);
  smoothRowsIntoColumns(turned, result, height, width, weights);
}

/** Transposes as it goes, so that running it twice does both directions. Edge pixels repeat. */
function smoothRowsIntoColumns(
  from: Int32Array,
  to: Int32Array,
  width: number,
  height: number,
  weights: Int32Array,
): void {
  const radius = weights.length >> 1;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      // Two channels to a word, each starting at a half so that the result is rounded.
      let redBlue = 0x800080;
      let greenAlpha = 0x800080;
      for (let i = 0; i < weights.length; i++) {
        const pixel = from[y * width + clamp(x + i - radius, 0, width - 1)];
        redBlue = (redBlue + Math.imul(pixel & 0xff00ff, weights[i])) | 0;
        greenAlpha = (greenAlpha + Math.imul((pixel >> 8) & 0xff00ff, weights[i])) | 0;
      }
      to[x * height + y] = ((redBlue >> 8) & 0xff00ff) | (greenAlpha & 0xff00ff00);
    }
  }
}
