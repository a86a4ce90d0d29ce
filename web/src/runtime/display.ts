import { createBuffer, resizeBuffer, wordsOf } from "./draw/buffer.ts";
import { ColorReader } from "./draw/color.ts";
import { centerOf } from "./draw/painter.ts";
import { BLACK, WHITE } from "./draw/pixel.ts";
import { Raster } from "./draw/raster.ts";
import { checkBufferSize, FrameBudget } from "./limits.ts";
import type { PixelBuffer } from "./types.ts";
import { isObject } from "./values.ts";

const side = (value: unknown) => Math.max(Math.round(Number(value)), 1);

/** The screen buffer and its size. */
export class Display {
  readonly buffer: PixelBuffer;
  readonly raster: Raster;
  /** `screen` as pieces see it: copies, so that writing to one cannot break the host. */
  readonly screen = {};
  readonly screenWithCenter = {};
  fixedSize = false;
  /** The size has changed and the piece has not been told. */
  reframed = false;
  private windowSize: [number, number];

  constructor(width: number, height: number) {
    this.windowSize = [side(width), side(height)];
    this.buffer = createBuffer(...this.windowSize);
    wordsOf(this.buffer).fill(BLACK);
    this.raster = new Raster(this.buffer, new ColorReader(), new FrameBudget());
    this.share();
  }

  resizeWindow(width: number, height: number): void {
    this.windowSize = [side(width), side(height)];
    if (!this.fixedSize && this.resize(...this.windowSize, this.raster.ground)) this.reframed = true;
  }

  /** Sends no `reframed`: the piece knows, and one that answers `reframed` with this would never settle. */
  setResolution(first: unknown, second: unknown): void {
    const [w, h = w] = isObject(first) ? [first.width, first.height] : [first, second];
    const fixed = w !== undefined && w !== null;
    const [width, height] = fixed ? [side(w), side(h)] : this.windowSize;
    if (Number.isNaN(width + height)) throw new TypeError(`resolution(${w}, ${h}) needs numbers`);
    checkBufferSize("resolution", width, height);
    this.fixedSize = fixed;
    if (this.resize(width, height, WHITE)) this.raster.budget.spendPixels(width * height);
  }

  private resize(width: number, height: number, ground: number): boolean {
    if (width === this.buffer.width && height === this.buffer.height) return false;
    resizeBuffer(this.buffer, width, height, ground);
    this.raster.setTarget(this.raster.target);
    this.share();
    return true;
  }

  private share(): void {
    Object.assign(this.screen, this.buffer);
    Object.assign(this.screenWithCenter, this.buffer, { center: centerOf(this.buffer) });
  }
}
