import type { PixelBuffer } from "../types.ts";
import { isObject } from "../values.ts";

const wordViews = new WeakMap<Uint8ClampedArray, Int32Array>();

export function createBuffer(width: number, height: number): PixelBuffer {
  return { width, height, pixels: new Uint8ClampedArray(width * height * 4) };
}

/** The buffer's own memory, a word a pixel. */
export function wordsOf({ pixels }: PixelBuffer): Int32Array {
  let words = wordViews.get(pixels);
  if (!words) {
    words = new Int32Array(pixels.buffer, pixels.byteOffset, pixels.length >> 2);
    wordViews.set(pixels, words);
  }
  return words;
}

/** Checks a buffer that a piece hands in, which may be one it built by hand, or an ImageData. */
export function readBuffer(value: unknown): PixelBuffer {
  if (isObject(value)) {
    const width = Math.floor(Number(value.width));
    const height = Math.floor(Number(value.height));
    const given = value.pixels ?? value.data;
    const pixels = Array.isArray(given) ? Uint8ClampedArray.from(given) : given;
    const isBytes = pixels instanceof Uint8ClampedArray || pixels instanceof Uint8Array;
    if (isBytes && width >= 0 && height >= 0 && pixels.length >= width * height * 4) {
      return { width, height, pixels: pixels as PixelBuffer["pixels"] };
    }
  }
  throw new TypeError("expected a painting: { width, height, pixels }, with four bytes a pixel");
}

/** Changes the size in place. Old pixels stay at the top left, and new ones are `ground`. */
export function resizeBuffer(buffer: PixelBuffer, width: number, height: number, ground: number): void {
  const resized = createBuffer(width, height);
  const [from, to] = [wordsOf(buffer), wordsOf(resized).fill(ground)];
  const kept = Math.min(width, buffer.width);
  for (let y = 0; y < Math.min(height, buffer.height); y++) {
    to.set(from.subarray(y * buffer.width, y * buffer.width + kept), y * width);
  }
  Object.assign(buffer, resized);
}
