import { checkBufferSize } from "../limits.ts";
import type { MissingNames } from "../missing-names.ts";
import type { PixelBuffer } from "../types.ts";
import { floored, numberOr } from "../values.ts";
import { createBuffer, readBuffer, wordsOf } from "./buffer.ts";
import { commands } from "./commands.ts";
import { unpack } from "./pixel.ts";
import { DrawQueue } from "./queue.ts";
import { Raster } from "./raster.ts";
import { createTurtle } from "./turtle.ts";

export type Api = Record<string, unknown>;

/** What making a painting's own API costs, in pixels inked. */
const PAINTING_OVERHEAD = 5_000;

export const centerOf = ({ width, height }: PixelBuffer) => ({ x: width / 2, y: height / 2 });

/** The drawing half of the API, for one raster. Calls that draw return `chain`. */
export function createPainter(raster: Raster, chain: Api, missing: MissingNames) {
  const queue = new DrawQueue(raster);
  const recorders = Object.fromEntries(
    Object.entries(commands).map(([name, command]) => [name, queue.recorder(name, command, chain)]),
  );
  const calls = {
    ...recorders,
    ...createTurtle(raster.home, recorders.line, chain),
    flatten() {
      queue.replay();
      return chain;
    },
    layer(n: unknown) {
      queue.selectLayer(numberOr(n, 0));
      return chain;
    },
    pixel: (x: unknown, y: unknown, buffer?: unknown) =>
      pixelAt(buffer ? readBuffer(buffer) : raster.target, floored(x), floored(y)),
    painting: (width: unknown, height: unknown, draw?: unknown) =>
      painting(raster, missing, width, height, draw),
  };

  /** The end of a paint. */
  function finish(): void {
    try {
      queue.replay();
    } finally {
      queue.endFrame();
      raster.setTarget(raster.home);
    }
  }
  return { calls, queue, finish };
}

function pixelAt(buffer: PixelBuffer, x: number, y: number): number[] {
  const inside = x >= 0 && y >= 0 && x < buffer.width && y < buffer.height;
  return unpack(inside ? wordsOf(buffer)[y * buffer.width + x] : 0);
}

function painting(outer: Raster, missing: MissingNames, w: unknown, h: unknown, draw: unknown): PixelBuffer {
  const [width, height] = [w, h ?? w].map((side) => Math.max(Math.floor(Number(side)) || 0, 0));
  checkBufferSize("painting", width, height);
  outer.budget.spendPainting(width * height + PAINTING_OVERHEAD);
  const buffer = createBuffer(width, height);
  if (typeof draw !== "function") return buffer;

  const raster = new Raster(buffer, outer.colors, outer.budget);
  raster.setInk(outer.ink);
  const api: Api = {};
  const painter = createPainter(raster, api, missing);
  Object.assign(api, painter.calls, buffer, { api, screen: { ...buffer, center: centerOf(buffer) } });
  draw(missing.watch(api));
  painter.finish();
  return buffer;
}
