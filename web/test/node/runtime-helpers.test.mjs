import assert from "node:assert/strict";
import { test } from "node:test";
import { inkedBounds, painted, pixelAt, rowsOf } from "../support/piece.mjs";

const withApi = (name, check) => test(name, () => painted(check));
/** The different results of many calls, in order. */
const outcomes = (draw) => [...new Set(Array.from({ length: 300 }, draw))].sort();

withApi("random numbers include both ends", ({ num, help }) => {
  assert.deepEqual(
    outcomes(() => num.randInt(2)),
    [0, 1, 2],
  );
  assert.deepEqual(
    outcomes(() => num.randIntRange(-1, 1)),
    [-1, 0, 1],
  );
  assert.deepEqual(
    outcomes(() => num.randIntArr(1, 2).join("")),
    ["00", "01", "10", "11"],
  );
  assert.deepEqual(
    outcomes(() => num.randInd(["a", "b"])),
    [0, 1],
  );
  assert.deepEqual(
    outcomes(() => Math.floor(num.rand())),
    [0],
  );
  assert.deepEqual(
    outcomes(() => help.choose("a", "b")),
    ["a", "b"],
  );
  assert.deepEqual(
    outcomes(() => help.any({ a: 1, b: 2 }) + help.anyKey({ c: 0 })),
    ["1c", "2c"],
  );
  assert.deepEqual(outcomes(help.flip), [false, true]);
  assert.equal(outcomes(() => help.shuffleInPlace([1, 2, 3]).join("")).length, 6);
  assert.ok(outcomes(() => num.perlin(0.3, 0.6)).length > 100);
});

withApi("arithmetic", ({ num }) => {
  assert.deepEqual([num.lerp(10, 20, 0.5), num.lerp(10, 20, 2), num.map(2, 0, 1, 10, 20)], [15, 20, 30]);
  assert.deepEqual(
    [num.clamp(5, 0, 3), num.wrap(-1, 5), num.radians(180), num.degrees(Math.PI)],
    [3, 4, Math.PI, 180],
  );
  assert.deepEqual([num.dist(1, 1, 4, 5), num.dist({ x: 0, y: 0 }, { x: 3, y: 4 })], [5, 5]);
  assert.deepEqual([num.even(4), num.odd(4), num.odd(-3)], [true, false, true]);
  const diagonal = { x0: 0, y0: 0, x1: 4, y1: 4 };
  assert.equal(num.intersects(diagonal, { x0: 0, y0: 4, x1: 4, y1: 0 }), true);
  assert.equal(num.intersects(diagonal, { x0: 0, y0: 4, x1: 1, y1: 3 }), false);
});

withApi("colour arithmetic", ({ num }) => {
  assert.deepEqual(num.hslToRgb(210, 50, 40), [51, 102, 153]);
  assert.deepEqual(num.rgbToHsl(51, 102, 153), [210, 50, 40]);
  assert.notDeepEqual(num.hslToRgb(360 + 210, 50, 40), [51, 102, 153]);
  assert.deepEqual(num.hexToRgb("#0a66ff"), [10, 102, 255]);
  assert.equal(num.rgbToHexStr(10, 102, 255, "#"), "#0a66ff");
  assert.deepEqual(num.shiftRGB([0, 100, 0], [100, 0, 0], 0.25), [25, 75, 0]);
});

withApi("points and vectors", ({ num: { p2, vec3, mat4 } }) => {
  const [a, b] = [p2.of(2, 4), p2.of(6, 8)];
  const results = [p2.add(a, b), p2.sub(b, a), p2.mul(a, b), p2.div(b, 2), p2.mid(a, b)];
  assert.equal(results.map(({ x, y }) => [x, y]).join(" "), "8,12 4,4 12,32 3,4 4,6");
  assert.deepEqual([p2.dot(a, b), p2.angle(a, b), p2.dist(a, p2.of(5, 8))], [44, Math.PI / 4, 5]);
  assert.ok(p2.dist(p2.rot(a, Math.PI / 2), p2.of(-4, 2)) < 1e-9);
  assert.deepEqual(
    vec3.transformMat4([], [1, 2, 3], mat4.fromTranslation(mat4.create(), [1, 1, 1])),
    [2, 3, 4],
  );
});

withApi("loops", ({ help }) => {
  assert.deepEqual(
    help.repeat(3, (i) => i * 2),
    [0, 2, 4],
  );
  const [held, seen] = [{ a: 1, b: 2 }, []];
  help.each(held, (value, key) => seen.push(key + value));
  help.every(held, 0);
  assert.deepEqual([seen, held], [["a1", "b2"], { a: 0, b: 0 }]);
});

withApi("Box", ({ geo: { Box } }) => {
  const sides = ({ x, y, w, h }) => String([x, y, w, h]);
  const box = new Box(1, 2, 4);
  assert.deepEqual([box.center, box.area, box.right, box.bottom], [{ x: 3, y: 4 }, 16, 5, 6]);
  assert.deepEqual(
    [box.contains({ x: 1, y: 2 }), box.contains({ x: 5, y: 2 }), box.misses({ x: 1, y: 6 })],
    [true, false, true],
  );
  const boxes = [
    new Box(1, 2, 0, 0),
    Box.from([1, 2, 3, 4]),
    Box.from({ x: 1, y: 2, width: 3, height: 4 }),
    new Box(5, 5, -2, 3).abs,
    box.scale(2),
  ];
  assert.equal(boxes.map(sides).join(" "), "1,2,1,1 1,2,3,4 1,2,3,4 3,5,2,3 2,4,8,8");
  box.move({ x: 1, y: -1 });
  assert.equal(sides(box), "2,1,4,4");
});

withApi("Circle, Grid and pointFrom", ({ geo, num }) => {
  const circle = new geo.Circle(5, 5);
  assert.deepEqual(
    outcomes(() => num.dist(circle, circle.random()) <= 8),
    [true],
  );
  const [grid, visits] = [new geo.Grid(10, 20, 2, 2, 5), []];
  grid.each((...cell) => visits.push(cell.join("")));
  assert.deepEqual([visits.join(" "), grid.get(1, 1)], ["000 101 012 113", [15, 25]]);
  assert.deepEqual(grid.under({ x: 16, y: 24 }), { gx: 1, gy: 0, x: 15, y: 20, w: 5, h: 5, in: true });
  assert.equal(grid.under({ x: 20, y: 24 }).in, false);
  assert.deepEqual(geo.pointFrom(1, 2, 90, 3), [1, 5]);
});

withApi("a TextButton's size and place", ({ ui }) => {
  const screen = { width: 100, height: 50 };
  const button = new ui.TextButton();
  const placed = (...args) => {
    button.reposition(...args);
    return String(Object.values(button.btn.box));
  };
  assert.deepEqual([button.txt, button.width, button.height], ["Button", 44, 18]);
  assert.equal(placed({ left: 3, top: 4 }, "Go"), "3,4,20,18");
  assert.equal(placed({ right: 3, bottom: 4, screen }), "77,28,20,18");
  assert.equal(placed({ center: "xy", screen }), "40,16,20,18");
});

test("a TextButton paints its scheme, with the text inset by 4", async () => {
  const paintWith = (fields, ...schemes) =>
    painted(
      (api) => Object.assign(new api.ui.TextButton("Go", { x: 2, y: 2 }), fields).paint(api, ...schemes),
      30,
    );
  const plain = await paintWith({}, ["red", "blue", "white"]);
  const byHand = await painted(
    ({ ink }) => ink("blue").box(1, 1, 22, 20).ink("red").box(2, 2, 20, 18).ink(255).write("Go", 6, 6),
    30,
  );
  assert.deepEqual(rowsOf(plain), rowsOf(byHand));
  assert.deepEqual(inkedBounds(await paintWith({ down: true })), [2, 2, 21, 19]);
  assert.deepEqual(pixelAt(await paintWith({ disabled: true }), 2, 2), [64, 64, 64, 255]);
});
