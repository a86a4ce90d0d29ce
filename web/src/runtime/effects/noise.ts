import { colorOf } from "../draw/color.ts";
import { mix, OPAQUE, pack } from "../draw/pixel.ts";
import type { Command } from "../draw/queue.ts";
import type { Raster } from "../draw/raster.ts";
import { type Arguments, clamp, numberOr, randomBelow } from "../values.ts";
import { applyEffect } from "./region.ts";

/** Sixteen levels a channel, from 0 to 255. */
const randomLevels = () => Math.imul(randomBelow(0x1000000) & 0x0f0f0f, 17) | OPAQUE;

export function noise16(raster: Raster): void {
  applyEffect(raster, 8, ({ result }) => {
    for (let i = 0; i < result.length; i++) result[i] = randomLevels();
  });
}

/** `amount` is the colour's share, and `saturation` runs from grey noise to coloured. Both go from 0 to 1. */
export function noiseTinted(raster: Raster, [color, amount, saturation]: Arguments): void {
  const tint = colorOf(raster.colors.read([color])) | OPAQUE;
  const [share, colorfulness] = [numberOr(amount, 0.5), numberOr(saturation, 1)].map((n) => clamp(n, 0, 1));
  // Mixing for every pixel would cost more than it shows.
  const grains = new Int32Array(1024).map(() => {
    const grey = randomBelow(256);
    return mix(mix(pack(grey, grey, grey, 255), randomLevels(), colorfulness), tint, share);
  });
  raster.budget.spendPixels(50 * grains.length);
  applyEffect(raster, 8, ({ result }) => {
    for (let i = 0; i < result.length; i++) result[i] = grains[randomBelow(grains.length)];
  });
}

// AC's house noises. Their tints here are our own.
export const noise16Aesthetic: Command = (raster) => noiseTinted(raster, [[70, 40, 110], 0.8, 0.6]);
export const noise16DIGITPAIN: Command = (raster) => noiseTinted(raster, [[110, 0, 20], 0.7, 0.4]);
export const noise16Sotce: Command = (raster) => noiseTinted(raster, [[255, 225, 235], 0.85, 0.3]);
