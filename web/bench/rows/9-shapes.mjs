// Draws the same seeded shapes with the piece runtime and with p5.js (minified, 2D, pixel density 1) on
// 640 × 360 canvases in one Chromium page, with no GPU. Boxes, discs, rings, lines and triangles take turns,
// 4 to 32 pixels across, each in its own colour, half of them translucent. A frame ends when a pixel has
// been read back from its canvas, which makes the browser finish rasterising. The two sides alternate, and
// the figure is the median frame. p5 antialiases and the runtime, like AC's, does not.
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launchBrowser } from "../../test/support/browser.mjs";

export const title = "9. Mixed shapes in one frame, beside p5.js 2D";

const GOAL = 2;
/** A check that both drew the same picture: the mean difference a channel, of 255, left to antialiasing. */
const MOST_DIFFERENCE = 15;
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export async function run() {
  const bundle = await build({
    entryPoints: [path("../../src/runtime/index.ts")],
    bundle: true,
    minify: true,
    globalName: "pieceRuntime",
    write: false,
  });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: bundle.outputFiles[0].text });
    await page.addScriptTag({ path: path("../node_modules/p5/lib/p5.min.js") });
    const rows = [];
    for (const [count, frames] of [
      [10_000, 30],
      [100_000, 7],
    ]) {
      const { ours, peer, difference } = await page.evaluate(compare, { count, frames });
      if (difference > MOST_DIFFERENCE) throw new Error(`the two pictures differ by ${difference} a channel`);
      rows.push({
        measure: `${count.toLocaleString("en-US")} shapes`,
        ours: `${ours.toFixed(1)} ms`,
        peer: `${peer.toFixed(1)} ms`,
        ratio: `${(peer / ours).toFixed(1)}× faster`,
        goal: `${GOAL}× faster`,
        met: peer / ours >= GOAL,
      });
    }
    return rows;
  } finally {
    await browser.close();
  }
}

/** Runs in the page. */
async function compare({ count, frames }) {
  const [width, height, warmUpFrames] = [640, 360, 3];
  let seed = count;
  const below = (n) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * n);
  };
  const shapes = Array.from({ length: count }, (_, i) => ({
    kind: i % 5,
    x: below(width),
    y: below(height),
    w: 4 + below(29),
    h: 4 + below(29),
    r: below(256),
    g: below(256),
    b: below(256),
    a: below(2) ? 255 : 128,
  }));

  const runtime = window.pieceRuntime.createRuntime({
    width,
    height,
    params: [],
    colon: [],
    sound: {},
    report: reportError,
  });
  await runtime.boot({
    paint({ wipe, ink, box, circle, line, tri }) {
      wipe(0);
      for (const { kind, x, y, w, h, r, g, b, a } of shapes) {
        ink(r, g, b, a);
        if (kind === 0) box(x, y, w, h);
        else if (kind === 1) circle(x, y, w / 2, true);
        else if (kind === 2) circle(x, y, w / 2);
        else if (kind === 3) line(x, y, x + w, y + h);
        else tri(x, y, x + w, y, x, y + h);
      }
    },
  });
  const ourContext = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  let nowMs = 0;
  const drawOurs = () => {
    nowMs += 1000 / 60;
    if (!runtime.frame(nowMs)) throw new Error("the runtime did not paint");
    ourContext.putImageData(new ImageData(runtime.screen.pixels, width, height), 0, 0);
  };

  const p = await new Promise((ready) => {
    new window.p5((sketch) => {
      sketch.setup = () => {
        sketch.createCanvas(width, height);
        sketch.pixelDensity(1);
        sketch.noLoop();
      };
      sketch.draw = () => ready(sketch);
    });
  });
  const drawPeer = () => {
    p.background(0);
    p.noStroke();
    for (const { kind, x, y, w, h, r, g, b, a } of shapes) {
      // The style changes only where it must: two kinds in a row are outlined, then three are filled.
      if (kind === 2) p.noFill();
      if (kind === 4) p.noStroke();
      if (kind === 2 || kind === 3) p.stroke(r, g, b, a);
      else p.fill(r, g, b, a);
      if (kind === 0) p.rect(x, y, w, h);
      else if (kind === 1 || kind === 2) p.circle(x, y, w);
      else if (kind === 3) p.line(x, y, x + w, y + h);
      else p.triangle(x, y, x + w, y, x, y + h);
    }
  };

  const sides = [
    { draw: drawOurs, context: ourContext, times: [] },
    { draw: drawPeer, context: p.drawingContext, times: [] },
  ];
  for (let frame = -warmUpFrames; frame < frames; frame++) {
    for (const { draw, context, times } of sides) {
      await new Promise(requestAnimationFrame);
      const start = performance.now();
      draw();
      context.getImageData(0, 0, 1, 1);
      if (frame >= 0) times.push(performance.now() - start);
    }
  }
  const [ours, peer] = sides.map(({ times }) => times.sort((a, b) => a - b)[times.length >> 1]);
  const [ourPixels, peerPixels] = sides.map(({ context }) => context.getImageData(0, 0, width, height).data);
  const total = ourPixels.reduce((sum, value, i) => sum + Math.abs(value - peerPixels[i]), 0);
  p.remove();
  return { ours, peer, difference: total / (width * height * 3) };
}
