import { clamp } from "../values.ts";

/** As on AC the hue is not wrapped: outside 0 to 360 it gives a grey. */
export function hslToRgb(hue: number, saturation: number, lightness: number): number[] {
  const chroma = (1 - Math.abs(lightness / 50 - 1)) * (saturation / 100);
  const second = chroma * (1 - Math.abs(((hue / 60) % 2) - 1));
  const sextants = [
    [chroma, second, 0],
    [second, chroma, 0],
    [0, chroma, second],
    [0, second, chroma],
    [second, 0, chroma],
    [chroma, 0, second],
  ];
  const least = lightness / 100 - chroma / 2;
  return (sextants[Math.floor(hue / 60)] ?? [0, 0, 0]).map((share) => Math.round((share + least) * 255));
}

export function rgbToHsl(r: number, g: number, b: number): number[] {
  const [most, least] = [Math.max(r, g, b), Math.min(r, g, b)];
  const chroma = most - least;
  const lightness = (100 * (most + least)) / 510;
  if (chroma === 0) return [0, 0, lightness];
  const sextant = most === r ? (g - b) / chroma : most === g ? (b - r) / chroma + 2 : (r - g) / chroma + 4;
  return [(60 * sextant + 360) % 360, (100 * chroma) / (255 - Math.abs(most + least - 255)), lightness];
}

export function hexToRgb(hex: string | number): number[] {
  const n = typeof hex === "number" ? hex : Number.parseInt(hex.replace("#", ""), 16);
  return [(n >> 16) & 255, (n >> 8) & 255, n & 255];
}

export const rgbToHex = (r: number, g: number, b: number) => (r << 16) | (g << 8) | b;

export function rgbToHexStr(r: number, g: number, b: number, prefix = ""): string {
  return prefix + rgbToHex(r, g, b).toString(16).padStart(6, "0");
}

export function shiftRGB(from: number[], to: number[], t: number): number[] {
  return from.map((value, i) => Math.round(value + ((to[i] ?? value) - value) * clamp(t, 0, 1)));
}
