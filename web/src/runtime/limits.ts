/** The piece asked for more than any piece may have, and is stopped. */
export class LimitError extends Error {
  override name = "LimitError";
}

export const limits = {
  /** Room for an `ink` and a `plot` on every pixel of a 1280 × 720 screen. */
  callsPerFrame: 2_000_000,
  pixelsPerFrame: 500_000_000,
  bufferSide: 16_384,
  bufferPixels: 4096 * 4096,
  paintingPixelsPerFrame: 4 * 4096 * 4096,
  shapePoints: 200_000,
  textLength: 200_000,
};

/** Not toLocaleString, whose first call loads locale data. */
const grouped = (n: number) => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

export function overLimit(what: string, limit: number, unit: string): LimitError {
  return new LimitError(`${what}: the limit is ${grouped(limit)} ${unit}`);
}

export function checkBufferSize(name: string, width: number, height: number): void {
  const what = `${name}(${width}, ${height}) is too large`;
  if (Math.max(width, height) > limits.bufferSide) throw overLimit(what, limits.bufferSide, "pixels a side");
  if (width * height > limits.bufferPixels) throw overLimit(what, limits.bufferPixels, "pixels in all");
}

export function checkPointCount(count: number): void {
  if (count > limits.shapePoints) throw overLimit("A shape is too large", limits.shapePoints, "points");
}

/** What a piece has used since the last frame, on the screen and in its paintings together. */
export class FrameBudget {
  private calls = 0;
  private pixels = 0;
  private paintingPixels = 0;

  renew(): void {
    this.calls = this.pixels = this.paintingPixels = 0;
  }

  spendCall(): void {
    if (++this.calls > limits.callsPerFrame) {
      throw overLimit("Too many drawing calls", limits.callsPerFrame, "in one frame");
    }
  }

  spendPixels(count: number): void {
    this.pixels += count;
    if (this.pixels > limits.pixelsPerFrame) {
      throw overLimit("Too much drawing", limits.pixelsPerFrame, "pixels in one frame");
    }
  }

  spendPainting(pixels: number): void {
    this.paintingPixels += pixels;
    if (this.paintingPixels > limits.paintingPixelsPerFrame) {
      throw overLimit("Too many new paintings", limits.paintingPixelsPerFrame, "pixels of them in one frame");
    }
  }
}
