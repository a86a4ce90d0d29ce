import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPicture, painted, pixelAt, rowsOf, startPiece } from "../support/piece.mjs";

/** Red and green above blue and white. */
const tiles = ({ painting }) =>
  painting(2, 2, ({ wipe }) => wipe().ink("red").plot(0, 0).ink("lime").plot(1, 0).ink("blue").plot(0, 1));
const pasted = (args, picture) => assertPicture((api) => api.paste(tiles(api), ...args), picture);

test("a painting is transparent, is drawn at once, and has its own screen, ink and pan", () =>
  assertPicture(({ painting, pan, point, pixel }) => {
    pan(1, 0);
    assert.deepEqual(rowsOf(painting(2, 1)), ["__"]);
    const made = painting(3, 1, ({ screen, ink }) =>
      ink("red")
        .pan(screen.width - 1, 0)
        .point(0, 0),
    );
    assert.deepEqual(rowsOf(made), ["__r"]);
    assert.deepEqual([pixel(2, 0, made), pixel(3, 0, made)].map(String), ["255,0,0,255", "0,0,0,0"]);
    point(0, 0);
  }, ".#.."));

test("page redirects drawing until page(screen) or the end of the paint", async () => {
  await assertPicture(({ painting, page, screen }) => {
    const buffer = painting(1, 1);
    page(buffer).wipe("red").page(screen).paste(buffer, 1, 0);
  }, ".r.");
  const piece = await startPiece(
    { paint: ({ paintCount, painting, plot }) => void plot(paintCount, 0).page(painting(1, 1)) },
    { width: 3, height: 1 },
  );
  piece.frames(2);
  assert.deepEqual(rowsOf(piece.runtime.screen), ["##."]);
});

test("paste scales, crops, mirrors and turns", async () => {
  await pasted([], "rg. b#.");
  await pasted([-1, 1], "... g..");
  await pasted([0, 0, 2], "rrgg rrgg bb## bb##");
  await pasted([0, 0, { width: 4, height: 2 }], "rrgg bb## ....");
  await pasted([0, 0, { crop: { x: 1, y: 0, w: 1, h: 2 } }], "g. #.");
  await pasted([0, 0, { scale: { x: -1, y: 1 } }], "gr #b");
  await pasted([0, 0, { scale: { x: 1, y: -1 } }], "b# rg");
  await pasted([0, 0, { angle: 90 }], "br #g");
  await pasted([2, 0, { angle: 90, anchor: { x: 0, y: 0 } }], "br.. #g..");
  await assertPicture((api) => api.stamp(tiles(api), 2, 1), ".rg. .b#.");
  await assertPicture((api) => api.stamp(tiles(api), 2, 2, 2, 180), "##bb ##bb ggrr ggrr");
});

test("paste blends, takes a hand-made buffer, and can copy the screen onto itself", async () => {
  const buffer = { width: 2, height: 1, pixels: Uint8ClampedArray.of(255, 0, 0, 127, 9, 9, 9, 0) };
  const screen = await painted(({ paste }) => paste(buffer).paste(undefined));
  assert.deepEqual([pixelAt(screen, 0, 0), pixelAt(screen, 1, 0)].map(String), ["127,0,0,255", "0,0,0,255"]);
  await assertPicture(({ plot, screen }) => plot(0, 0).paste(screen, 1, 0), "##..");
});

test("scroll wraps, carries fractions, and keeps to the mask", async () => {
  await assertPicture(({ plot }) => plot(2, 0).scroll(1, 1), "... #.. ...");
  await assertPicture(({ plot }) => plot(0, 0).scroll(0, 0.6), "# . .");
  await assertPicture(({ plot }) => plot(0, 0).scroll(0, 0.6).scroll(0, 0.6), ". # .");
  await assertPicture(
    ({ plot }) => plot(0, 0).plot(2, 0).mask({ x: 1, y: 0, width: 2, height: 1 }).scroll(1),
    "##..",
  );
});

test("zoom scales about its anchor, wraps, and saves up gentle levels", async () => {
  await assertPicture((api) => api.paste(tiles(api), 1, 1).zoom(2), "rrgg rrgg bb## bb##");
  await assertPicture((api) => api.paste(tiles(api)).zoom(2, 0, 0), "rrgg rrgg bb## bb##");
  await assertPicture(({ box }) => box(0, 0, 2, 1).zoom(0.5, 0, 0), "#.#.");
  const edgeAfter = async (times) => {
    const screen = await painted(
      ({ box, zoom }) => {
        box(0, 0, 100, 1);
        for (let i = 0; i < times; i++) zoom(1.01, 0, 0);
      },
      200,
      1,
    );
    return rowsOf(screen)[0].indexOf(".");
  };
  assert.deepEqual([await edgeAfter(4), await edgeAfter(5)], [100, 105]);
});

test("spin moves a pixel clockwise by its steps along the ring", async () => {
  // Eleven steps at a distance of seven are a quarter turn.
  const quarter = await painted(({ plot }) => plot(17, 10).spin(11), 21);
  assert.deepEqual([pixelAt(quarter, 10, 17)[0], pixelAt(quarter, 10, 3)[0]], [255, 0]);
  await assertPicture(({ plot }) => plot(0, 0).spin(0.6), "#.. ... ...");
  const carried = await painted(({ plot }) => plot(17, 10).spin(0.5).spin(10.5), 21);
  assert.deepEqual(rowsOf(carried), rowsOf(quarter));
});

test("invert, contrast, flip and sort", async () => {
  assert.deepEqual(
    pixelAt(await painted(({ wipe }) => wipe(10, 20, 30, 40).invert()), 0, 0),
    [245, 235, 225, 40],
  );
  assert.deepEqual(
    pixelAt(await painted(({ wipe }) => wipe(100, 128, 250).contrast(2)), 0, 0),
    [72, 128, 255, 255],
  );
  await assertPicture((api) => api.paste(tiles(api)).flip(), "... b#. rg.");
  await assertPicture((api) => api.paste(tiles(api)).sort(), "br g#");
});

test("blur spreads evenly and keeps a flat colour, and sharpen deepens an edge", async () => {
  const dot = await painted(({ plot }) => plot(4, 4).blur(), 9);
  const [centre, ...around] = [
    [4, 4],
    [3, 4],
    [5, 4],
    [4, 3],
    [4, 5],
  ].map(([x, y]) => pixelAt(dot, x, y)[0]);
  assert.ok(
    centre < 255 && around.every((value) => value > 0 && value < centre && Math.abs(value - around[0]) <= 1),
  );
  for (const strength of [0.3, 1, 5, 1e9]) {
    assert.deepEqual(
      pixelAt(await painted(({ wipe }) => wipe(10, 128, 255).blur(strength)), 0, 7),
      [10, 128, 255, 255],
    );
  }
  const edge = await painted(({ wipe }) => wipe(100).ink(150).box(4, 0, 4, 8).sharpen());
  assert.ok(pixelAt(edge, 3, 3)[0] < 100 && pixelAt(edge, 4, 3)[0] > 150);
});

test("suck pulls inwards and shear slants", async () => {
  await assertPicture(({ plot }) => plot(4, 0).suck(1, 2, 0), "...#..");
  await assertPicture(({ line }) => line(1, 0, 1, 2).shear(1), "#.. .#. ..#");
});

test("noise fills the mask with many opaque colours", async () => {
  for (const name of ["noise16", "noise16Aesthetic", "noise16DIGITPAIN", "noise16Sotce", "noiseTinted"]) {
    const screen = await painted((api) =>
      api.clear().mask({ x: 0, y: 0, width: 8, height: 4 })[name]("red", 0.5, 1),
    );
    const colors = Array.from({ length: 32 }, (_, i) => pixelAt(screen, i % 8, i >> 3));
    assert.ok(new Set(colors.map(String)).size > 8 && colors.every((color) => color[3] === 255), name);
    assert.equal(rowsOf(screen)[4], "________");
  }
});
