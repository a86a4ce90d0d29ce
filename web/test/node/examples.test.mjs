import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { startPiece } from "../support/piece.mjs";

const folder = new URL("../../../session/examples/pieces/", import.meta.url);
let loads = 0;

/** Each start gets a module of its own, since a piece keeps its state in it. */
async function start(source, width, height) {
  const hooks = await import(`data:text/javascript,${encodeURIComponent(source)}//${++loads}`);
  const notes = [];
  const piece = await startPiece(hooks, { width, height, sound: { synth: (note) => notes.push(note) } });
  return { ...piece, notes };
}

function assertPainted({ errors, runtime }) {
  assert.deepEqual(errors, []);
  const colors = new Set(new Uint32Array(runtime.screen.pixels.buffer));
  assert.ok(colors.size > 2, `only ${colors.size} colours`);
  assert.ok(
    [...colors].every((color) => color >>> 24 === 255),
    "part of the screen is transparent",
  );
}

function play({ runtime, frames }) {
  const pointer = { kind: "pointer", id: 1, device: "touch", button: 0, pressure: 1, isPrimary: true };
  for (const [phase, x, y] of [
    ["down", 60, 45],
    ["move", 110, 70],
    ["move", -20, 400],
    ["up", -20, 400],
  ]) {
    runtime.input({ ...pointer, phase, x, y });
    frames(2);
  }
  for (const key of ["a", "ArrowLeft", "Backspace", "Shift"]) {
    runtime.input({ kind: "key", phase: "down", key });
    frames(1);
  }
}

for (const file of readdirSync(folder)) {
  const source = readFileSync(new URL(file, folder), "utf8");

  test(`${file} paints its first frame on any screen, and at any setting`, async () => {
    for (const [width, height, setting] of [
      [90, 200, 1],
      [480, 120, 1],
      [160, 120, 0.25],
      [160, 120, 4],
    ]) {
      const piece = await start(source.replace(/(speed|size) = 1;/g, `$1 = ${setting};`), width, height);
      assert.ok(piece.frames(1));
      assertPainted(piece);
    }
  });

  test(`${file} is silent until played, and survives play and a resize`, async () => {
    const piece = await start(source, 160, 120);
    piece.frames(30);
    assert.deepEqual(piece.notes, []);
    const before = piece.runtime.screen.pixels.slice();
    play(piece);
    assert.notDeepEqual(piece.runtime.screen.pixels, before);
    piece.runtime.resize(130, 210);
    piece.frames(3);
    assertPainted(piece);
    for (const { tone } of piece.notes) assert.match(String(tone), /^([a-g]\d|[\d.]+)$/);
  });
}

test("the starter paints once, and again only when the screen changes", async () => {
  const piece = await start(readFileSync(new URL("../../piece/starter.mjs", folder), "utf8"), 160, 120);
  assert.deepEqual([piece.frames(1), piece.frames(1)], [true, false]);
  piece.runtime.resize(130, 210);
  assert.ok(piece.frames(1));
  assertPainted(piece);
});
