// One RGBA pixel as a signed 32-bit word, in the little-endian order of every engine we run on.

export const OPAQUE = 0xff << 24;
export const BLACK = OPAQUE;
export const WHITE = -1;

export const pack = (r: number, g: number, b: number, a: number) => r | (g << 8) | (b << 16) | (a << 24);
export const red = (pixel: number) => pixel & 255;
export const green = (pixel: number) => (pixel >> 8) & 255;
export const blue = (pixel: number) => (pixel >> 16) & 255;
export const alpha = (pixel: number) => pixel >>> 24;
export const unpack = (pixel: number) => [red(pixel), green(pixel), blue(pixel), alpha(pixel)];
export const withAlpha = (pixel: number, a: number) => (pixel & 0xffffff) | (a << 24);

/** `source` laid over `target`. */
export function blend(source: number, target: number): number {
  const a = source >>> 24;
  if (a === 255) return source;
  if (a === 0) return target;
  if (target >>> 24 !== 255) return blendOverTranslucent(source, target);
  // The weights sum to 256, so red and blue share one multiplication without running into each other.
  const redBlue = Math.imul(source & 0xff00ff, a + 1) + Math.imul(target & 0xff00ff, 255 - a);
  const middle = Math.imul(source & 0xff00, a + 1) + Math.imul(target & 0xff00, 255 - a);
  return ((redBlue >>> 8) & 0xff00ff) | ((middle >>> 8) & 0xff00) | OPAQUE;
}

function blendOverTranslucent(source: number, target: number): number {
  const a = alpha(source);
  const total = a + (alpha(target) * (255 - a)) / 255;
  return withAlpha(mix(target, source, a / total), Math.round(total));
}

export function erase(strength: number, target: number): number {
  return withAlpha(target, Math.round((alpha(target) * (255 - strength)) / 255));
}

/** The colour a fraction `t` of the way between two. */
export function mix(from: number, to: number, t: number): number {
  return pack(
    Math.round(red(from) + (red(to) - red(from)) * t),
    Math.round(green(from) + (green(to) - green(from)) * t),
    Math.round(blue(from) + (blue(to) - blue(from)) * t),
    Math.round(alpha(from) + (alpha(to) - alpha(from)) * t),
  );
}

/** The colour at `t`, from 0 to 1, among two or more evenly spaced stops. */
export function along(stops: readonly number[], t: number): number {
  const position = Math.min(Math.max(t, 0), 1) * (stops.length - 1);
  const index = Math.min(Math.floor(position), stops.length - 2);
  return mix(stops[index], stops[index + 1], position - index);
}
