import assert from "node:assert/strict";
import { createRuntime } from "../../src/runtime/index.ts";

export const FRAME_MS = 1000 / 60;

/** Boots a piece's hooks on a small screen, with a host that only takes notes. */
export async function startPiece(hooks, options = {}) {
  const [errors, jumps, cursors] = [[], [], []];
  const runtime = createRuntime({
    width: 8,
    height: 8,
    params: [],
    colon: [],
    dark: true,
    name: "piece",
    sound: {},
    store: {},
    report: (error) => errors.push(error),
    jump: (name) => jumps.push(name),
    cursor: (kind) => cursors.push(kind),
    ...options,
  });
  let nowMs = 0;
  return {
    runtime,
    errors,
    jumps,
    cursors,
    booted: await runtime.boot(hooks),
    /** Runs frames at 60 Hz, and returns whether the last one painted. */
    frames(count = 1) {
      let painted = false;
      for (let i = 0; i < count; i++, nowMs += FRAME_MS) painted = runtime.frame(nowMs);
      return painted;
    },
  };
}

/** The screen after one paint, which must not fail. It starts black, and ink starts white. */
export async function painted(paint, width = 8, height = width) {
  const piece = await startPiece({ paint: (api) => void paint(api) }, { width, height });
  piece.frames();
  assert.deepEqual(piece.errors, []);
  return piece.runtime.screen;
}

export function pixelAt({ width, pixels }, x, y) {
  const start = (y * width + x) * 4;
  return [...pixels.subarray(start, start + 4)];
}

const symbols = {
  "0,0,0,255": ".",
  "255,255,255,255": "#",
  "255,0,0,255": "r",
  "0,255,0,255": "g",
  "0,0,255,255": "b",
  "0,0,0,0": "_",
};

/** A buffer as rows of symbols: "." black, "#" white, "r", "g" and "b", "_" transparent, "?" any other. */
export function rowsOf(buffer) {
  return Array.from({ length: buffer.height }, (_, y) =>
    Array.from({ length: buffer.width }, (_, x) => symbols[pixelAt(buffer, x, y)] ?? "?").join(""),
  );
}

/** Paints on a screen the size of `picture`, whose rows are separated by white space, and compares. */
export async function assertPicture(paint, picture) {
  const rows = picture.trim().split(/\s+/);
  assert.deepEqual(rowsOf(await painted(paint, rows[0].length, rows.length)), rows, String(paint));
}

/** [left, top, right, bottom] of what is not black, all included. */
export function inkedBounds(buffer) {
  const inked = rowsOf(buffer).flatMap((row, y) =>
    [...row].flatMap((dot, x) => (dot === "." ? [] : [[x, y]])),
  );
  const [xs, ys] = [inked.map(([x]) => x), inked.map(([, y]) => y)];
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

/** Repeatable numbers from 0 up to 1. */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
