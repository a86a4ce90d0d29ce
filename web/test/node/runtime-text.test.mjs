import assert from "node:assert/strict";
import { test } from "node:test";
import { inkedBounds, painted, rowsOf } from "../support/piece.mjs";

const written = (...args) => painted(({ write }) => write(...args), 60, 40);
const rows = async (...args) => rowsOf(await written(...args));
/** The background shows exactly which cells a text takes. */
const covered = async (text, pos, ...rest) => inkedBounds(await written(text, pos, "red", ...rest));

for (const [typeface, widest, height] of [
  [undefined, 6, 10],
  ["MatrixChunky8", 6, 7],
]) {
  test(`${typeface ?? "the default font"} has a glyph of its own, inside the cell, for all of ASCII`, async () => {
    const seen = new Map();
    for (const character of [..."中", ...Array.from({ length: 94 }, (_, i) => String.fromCharCode(33 + i))]) {
      const screen = await written(character, 10, 10, { typeface });
      const [left, top, right, bottom] = inkedBounds(screen);
      assert.ok(
        left >= 10 && top >= 10 && right >= left && right < 10 + widest && bottom < 10 + height,
        character,
      );
      const picture = String(rowsOf(screen));
      assert.equal(seen.get(picture), undefined, character);
      seen.set(picture, character);
    }
  });
}

test("accented letters and arrows are drawn, and the rest are one box", async () => {
  const box = await rows("中", 0, 0);
  assert.deepEqual(await rows("😀", 0, 0), box);
  const pictures = await Promise.all([..."eéèÉñçü←→"].map((character) => rows(character, 0, 0)));
  assert.equal(new Set([box, ...pictures].map(String)).size, 10);
});

test("values become text", async () => {
  assert.deepEqual(await rows(0, 1, 1), await rows("0", { x: 1, y: 1 }));
  assert.deepEqual(await rows({ a: 1 }, 1, 1), await rows('{"a":1}', 1, 1));
  for (const nothing of [null, undefined, ""])
    assert.doesNotMatch(String(await rows(nothing, 1, 1, { bg: "red" })), /[r#]/);
});

test("a character is 6 × size wide, and a line 11 × size high", async () => {
  assert.deepEqual(await covered("abc", { x: 2, y: 3 }), [2, 3, 19, 13]);
  assert.deepEqual(await covered("abc", { x: 2, y: 3, size: 2 }), [2, 3, 37, 24]);
  const [small, large] = [await rows("g", { x: 0, y: 0 }), await rows("g", { x: 0, y: 0, size: 3 })];
  assert.ok(
    large.every((row, y) => [...row].every((dot, x) => dot === small[Math.floor(y / 3)][Math.floor(x / 3)])),
  );
  assert.deepEqual(await rows("g", 0, 0, { size: 3 }), small);
});

test("centring and the edge keys", async () => {
  assert.deepEqual(await covered("ab", { center: "xy", size: 2 }), [18, 9, 41, 30]);
  assert.deepEqual(await covered("ab", { center: "x", x: 10, y: 1 }), [4, 1, 15, 11]);
  assert.deepEqual(await covered("ab", { center: "y", x: 1, y: 12, size: 2 }), [1, 1, 24, 22]);
  assert.deepEqual(await covered("ab", { left: 3, top: 4 }), [3, 4, 14, 14]);
  assert.deepEqual(await covered("ab", { right: 3, bottom: 4 }), [45, 25, 56, 35]);
  const places = await Promise.all(Array.from({ length: 12 }, () => covered("a", { y: 5 })));
  assert.ok(new Set(places.map(([x]) => x)).size > 1 && places.every(([, y]) => y === 5));
});

test("bounds wraps between words and splits long ones", async () => {
  const asLines = async (...lines) =>
    rowsOf(await painted(({ write }) => lines.map((line, i) => write(line, 0, 11 * i)), 60, 40));
  assert.deepEqual(await rows("ab cd efg", 0, 0, { bounds: 30 }), await asLines("ab cd", "efg"));
  assert.deepEqual(await rows("a bcdefgh", { x: 0, y: 0 }, undefined, 30), await asLines("a", "bcdef", "gh"));
  assert.deepEqual(
    await rows("a bcdefgh", 0, 0, { bounds: 30, wordWrap: false }),
    await asLines("a bcd", "efgh"),
  );
});

test("without bounds, line i is at y + 10i + 2, and coloured lines lose size and centring", async () => {
  const expected = rowsOf(await painted(({ write }) => write("a", 9, 5).write("b", 9, 15), 60, 40));
  assert.deepEqual(await rows("a\nb", 9, 3), expected);
  assert.deepEqual(await rows("\\white\\a\nb", { x: 9, y: 3, size: 2, center: "x" }), expected);
});

test("inline colours take no room and leave the ink as it was", async () => {
  const inline = await painted(
    ({ write }) => write("a\\red\\b\\0,0,255\\c\\reset\\d\\red\\", 0, 0).plot(0, 20),
    30,
  );
  const apart = await painted(({ write }) => {
    write("a  d", 0, 0).plot(0, 20).ink("red").write("b", 6, 0).ink("blue").write("c", 12, 0);
  }, 30);
  assert.deepEqual(rowsOf(inline), rowsOf(apart));
  assert.deepEqual(await covered("/\\_/\\", { x: 0, y: 0 }), [0, 0, 29, 10]);
});

test("rotation turns the text clockwise about its position", async () => {
  const [upright, turned] = [await rows("Fg", 20, 10), await rows("Fg", 20, 10, { rotation: 90 })];
  for (let u = 0; u < 12; u++)
    for (let v = 0; v < 10; v++) assert.equal(turned[10 + u][19 - v], upright[10 + v][20 + u]);
});

test("text measures what write draws", () =>
  painted(({ text }) => {
    assert.deepEqual([text.width("abc"), text.width("\\red\\abc"), text.height()], [18, 18, 10]);
    assert.ok(text.width("i", "MatrixChunky8") < text.width("m", "MatrixChunky8"));
    assert.deepEqual(text.box("ab cd efg", { x: 1, y: 2 }, 60, 2), {
      pos: { x: 1, y: 2 },
      box: { x: 1, y: 2, width: 60, height: 44 },
      lines: ["ab cd", "efg"],
      lineHeight: 22,
    });
  }));
