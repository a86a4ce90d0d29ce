import assert from "node:assert/strict";
import { test } from "node:test";
import { assertPicture, inkedBounds, painted, pixelAt, rowsOf, seededRandom } from "../support/piece.mjs";

const inkedCount = (screen) => rowsOf(screen).join("").replaceAll(".", "").length;

/** Rows of a picture in which `inside(x, y)` is white. */
const pictureOf = (size, inside) =>
  Array.from({ length: size }, (_, y) =>
    Array.from({ length: size }, (_, x) => (inside(x, y) ? "#" : ".")).join(""),
  );

test("plot ignores pan, and point obeys it", async () => {
  await assertPicture(({ pan }) => pan(1).plot(0.9, 0).plot({ x: 3, y: 0 }).plot(-0.5, 1), "#..# ....");
  await assertPicture(({ pan }) => pan(1).point(0, 0).point([1, 0]).point({ x: 2, y: 0 }), ".... .###");
  assert.equal(inkedCount(await painted(({ point }) => point())), 1);
});

test("every form of line includes both ends", async () => {
  const forms = [
    [0, 0, 3.9, 1],
    [
      { x: 0, y: 0 },
      { x: 3, y: 1 },
    ],
    [
      [0, 0],
      [3, 1],
    ],
    [{ x0: 0, y0: 0, x1: 3, y1: 1 }],
    [0, 0, 3, 1, 2],
  ];
  for (const form of forms) await assertPicture(({ line }) => line(...form), "##... ..##.");
  assert.ok(inkedCount(await painted(({ line }) => line())) > 0);
  assert.ok(inkedCount(await painted(({ line }) => line(Number.NaN, 1, 2, undefined))) > 0);
});

test("lines are Bresenham's, clipped or not", async () => {
  const random = seededRandom(1);
  for (let trial = 0; trial < 400; trial++) {
    const margin = trial % 2 ? 30 : 0;
    const ends = [0, 0, 0, 0].map(() => Math.floor(random() * (12 + 2 * margin)) - margin);
    let [x, y, x1, y1] = ends;
    const [dx, dy] = [Math.abs(x1 - x), Math.abs(y1 - y)];
    const expected = new Set([`${x},${y}`]);
    for (let error = dx - dy; x !== x1 || y !== y1; expected.add(`${x},${y}`)) {
      const doubled = 2 * error;
      if (doubled > -dy) [error, x] = [error - dy, x + Math.sign(x1 - x)];
      if (doubled < dx) [error, y] = [error + dx, y + Math.sign(y1 - y)];
    }
    const screen = await painted(({ line }) => line(...ends), 12);
    assert.deepEqual(
      rowsOf(screen),
      pictureOf(12, (x, y) => expected.has(`${x},${y}`)),
      String(ends),
    );
  }
});

test("a thick line is every pixel within floor((t - 1) / 2) of it", async () => {
  await assertPicture(({ line }) => line(1, 1, 3, 1, 4), ".###. ##### .###.");
  const random = seededRandom(2);
  for (let trial = 0; trial < 200; trial++) {
    const [x0, y0, x1, y1] = [0, 0, 0, 0].map(() => Math.floor(random() * 20) - 4);
    const radius = 1 + (trial % 4);
    const near = (x, y) => {
      const [dx, dy] = [x1 - x0, y1 - y0];
      const t = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy) || 0, 0), 1);
      return Math.hypot(x - x0 - t * dx, y - y0 - t * dy) <= radius + 1e-9;
    };
    const screen = await painted(({ line }) => line({ x0, y0, x1, y1, thickness: 2 * radius + 1 }), 12);
    assert.deepEqual(rowsOf(screen), pictureOf(12, near), String([x0, y0, x1, y1, radius]));
  }
});

test("lineAngle: 0 is right and 90 is down", () =>
  assertPicture(
    ({ lineAngle }) => lineAngle(0, 0, 2, 0).lineAngle(0, 0, 2, 90).lineAngle(3, 2, 1, 270),
    "###. #..# #..#",
  ));

test("every form of box", async () => {
  const forms = [
    [1, 1, 2],
    [1.9, 1.9, 1.1, 1.1],
    [1, 1, 2, "fill"],
    [[1, 1, 2, 2]],
    [{ x: 1, y: 1, w: 2 }],
    [{ x: 1, y: 1, width: 2, height: 2 }, "fill"],
    [3, 3, -1.5, -2],
    [2, 2, 2, "center"],
    [2, 2, 2, 2, "*center"],
    [2, 2, 2, 2, "fill*center"],
  ];
  for (const form of forms) await assertPicture(({ box }) => box(...form), ".... .##. .##. ....");
  await assertPicture(({ box }) => box({ w: 2, h: 1 }), "##. ...");
  await assertPicture(({ box }) => box(-1, 1, Infinity, Infinity), ".... ###. ###.");
  for (const form of [[], [0, 0], [0, 0, 0, 2], [0, 0, 2, undefined], [0, 0, 2, 2, "stroke"]]) {
    await assertPicture(({ box }) => box(...form), ".. ..");
  }
  assert.equal(inkedCount(await painted(({ box }) => box(undefined, undefined, 1))), 1);
});

test("an outline is outside the box and an inline inside", async () => {
  for (const mode of ["outline", "out"])
    await assertPicture(({ box }) => box(1, 1, 2, 1, mode), "####. #..#. ####.");
  for (const mode of ["inline", "in"])
    await assertPicture(({ box }) => box(0, 0, 4, 3, mode), "####. #..#. ####.");
  await assertPicture(
    ({ box }) => box(3, 3, 2, "outline:2*center"),
    "###### ###### ##..## ##..## ###### ######",
  );
  await assertPicture(({ box }) => box(0, 0, 5, "inline:2"), "##### ##### ##.## ##### #####");
});

test("translucent ink lands once on each pixel of a shape", async () => {
  const shapes = [
    ({ box }) => box(3, 3, 9, 9, "outline:2"),
    ({ box }) => box(3, 3, 3, 9, "inline:2"),
    ({ circle }) => circle(8, 8, 7),
    ({ line }) => line(3, 3, 12, 9, 5),
    ({ shape }) => shape([0, 0, 15, 15, 15, 0, 0, 14]),
  ];
  for (const draw of shapes) {
    const { pixels } = await painted((api) => draw(api.ink(255, 127)), 16);
    assert.deepEqual(new Set(pixels), new Set([0, 127, 255]), String(draw));
  }
});

test("a circle is a midpoint outline by default", async () => {
  await assertPicture(({ circle }) => circle(2, 2, 2), ".###. #...# #...# #...# .###.");
  for (let radius = 0; radius < 24; radius++) {
    const octant = new Set();
    for (let x = 0, y = radius, decision = 1 - radius; x <= y; x++) {
      octant.add(`${x},${y}`).add(`${y},${x}`);
      decision += decision < 0 ? 2 * x + 3 : 2 * (x - y--) + 5;
    }
    const screen = await painted(({ circle }) => circle(10, 14, radius), 30);
    assert.deepEqual(
      rowsOf(screen),
      pictureOf(30, (x, y) => octant.has(`${Math.abs(x - 10)},${Math.abs(y - 14)}`)),
    );
  }
});

test("filled and thick circles are ovals, which have a corner every 20 degrees", async () => {
  const corners = Array.from({ length: 18 }, (_, i) => [
    20 + 15 * Math.cos(i * 20 * (Math.PI / 180)),
    20 + 15 * Math.sin(i * 20 * (Math.PI / 180)),
  ]);
  const rows = async (paint) => rowsOf(await painted(paint, 40));
  const filled = await rows(({ shape }) => shape(corners));
  assert.deepEqual(await rows(({ oval }) => oval(20, 20, 15, 15, true)), filled);
  assert.deepEqual(await rows(({ circle }) => circle(20, 20, 15, "outline")), filled);
  assert.deepEqual(
    await rows(({ circle }) => circle(20, 20, 15, false, 3)),
    await rows(({ shape }) => shape({ points: corners, thickness: 3 })),
  );
  assert.deepEqual(
    inkedBounds(await painted(({ oval }) => oval(20, 20, 10, 4, false, 1, 90), 40)),
    [10, 16, 30, 24],
  );
});

test("every form of tri", async () => {
  const points = [0, 0, 3, 0, 0, 3];
  for (const form of [points, [points], [{ points }]])
    await assertPicture(({ tri }) => tri(...form), "###. ##.. #... ....");
  for (const form of [[...points, "outline"], [points, "in"], [{ points, mode: "out" }]]) {
    await assertPicture(({ tri }) => tri(...form), "#### #.#. ##.. #...");
  }
});

test("shape fills by the even-odd rule, from floor to before ceil, without its bottom row", async () => {
  // The sloping edges are at 1.5 and 2.5 in row 1, and at 1 and 3 in row 2.
  await assertPicture(({ shape }) => shape([2, 0, 4, 4, 0, 4]), "..... .##.. .##.. ####. .....");
  const frame = [0, 0, 3, 0, 3, 3, 0, 3, 0, 0, 1, 1, 2, 1, 2, 2, 1, 2, 1, 1];
  await assertPicture(({ shape }) => shape(frame), "###. #.#. ###. ....");
});

test("only shape's object form is outlined, and loose numbers draw nothing", async () => {
  const points = [0, 2, 2, 0].map((x, i) => [x, i < 2 ? 0 : 2]);
  await assertPicture(({ shape }) => shape({ points }), "### #.# ###");
  await assertPicture(({ shape }) => shape({ points, filled: true }), "##. ##. ...");
  await assertPicture(({ shape }) => shape(points, false), "##. ##. ...");
  await assertPicture(({ shape }) => shape(...points.flat()), "... ... ...");
  await assertPicture(({ poly }) => poly(points), "### ..# ###");
  await assertPicture(
    ({ pline }) =>
      pline(
        [1, 2].map((x) => ({ x, y: 1 })),
        3,
      ),
    ".##. #### .##.",
  );
});

test("pie fills clockwise between two angles", async () => {
  const screen = await painted(({ pie }) => pie(10, 10, 8, 0, Math.PI / 2), 20);
  assert.deepEqual(inkedBounds(screen), [10, 10, 17, 17]);
  assert.deepEqual([pixelAt(screen, 14, 14)[0], pixelAt(screen, 17, 17)[0]], [255, 0]);
  assert.deepEqual(
    inkedBounds(await painted(({ pie }) => pie(10, 10, 8, 0, 2 * Math.PI), 20)),
    [2, 2, 17, 17],
  );
});

test("flood is 4-connected, takes a colour or the ink, and leaves transparent pixels", async () => {
  await assertPicture(
    ({ line }) => line(2, 0, 0, 2).flood(0, 0, "red").ink("blue").flood(2, 2),
    "rr# r#b #bb",
  );
  await assertPicture(
    ({ line }) => line(1, 0, 1, 1).line(3, 1, 3, 2).flood(0, 0, "red"),
    "r#rrr r#r#r rrr#r",
  );
  await assertPicture(({ flood }) => flood(0, 0, "black"), ".. ..");
  await assertPicture(({ clear }) => clear().flood(0, 0), "__ __");
});

test("pan adds up, has one saved slot, and does not move the mask", async () => {
  await assertPicture(
    ({ pan }) => pan(1.9, 0).savepan().pan(1).point(0, 0).loadpan().point(0, 0).unpan().point(0, 1),
    ".#. #.#",
  );
  const area = { x: 1, y: 0, width: 2, height: 1 };
  await assertPicture(({ pan }) => pan(2, 0).mask(area).box(0, 0, 9).unmask().point(1, 1), "..#. ...#");
  await assertPicture(({ mask }) => mask({ x: 1, y: 0, w: 1, h: 1 }).box(0, 0, 9), "### ###");
});

test("every shape obeys pan and the mask", async () => {
  const shapes = {
    line: [0, 0, 9, 7, 3],
    box: [3, 3, 6, 6, "outline"],
    circle: [4, 4, 4],
    oval: [4, 4, 4, 3, true],
    tri: [0, 0, 9, 2, 3, 9],
    shape: [[0, 0, 9, 9, 9, 0, 0, 9]],
    poly: [[0, 0, 9, 5, 0, 9]],
    pie: [4, 4, 4, 0, 4],
    write: ["#", 1, 0],
  };
  for (const [name, args] of Object.entries(shapes)) {
    const plain = rowsOf(await painted((api) => api[name](...args), 16));
    const moved = await painted(
      (api) =>
        api
          .pan(3, 2)
          .mask({ x: 4, y: 3, width: 5, height: 6 })
          [name](...args),
      16,
    );
    const expected = pictureOf(
      16,
      (x, y) => x >= 4 && x < 9 && y >= 3 && y < 9 && plain[y - 2][x - 3] === "#",
    );
    assert.ok(expected.join("").includes("#"), name);
    assert.deepEqual(rowsOf(moved), expected, name);
  }
});

test("the turtle draws while down, and wraps", async () => {
  await assertPicture(
    ({ goto }) => goto(0, 0).down().crawl(2).right(90).crawl().up().crawl(),
    "###. ..#. ....",
  );
  await assertPicture(({ goto }) => goto().face(90).left(180).down().crawl(2), "..#. ..#. ..#. ....");
  await painted(({ goto }) => {
    const { x, y } = goto(6, 1).crawl(5);
    assert.deepEqual([x, y], [3, 1]);
  });
});
