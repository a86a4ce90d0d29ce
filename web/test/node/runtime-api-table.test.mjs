import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isColorName } from "../../src/runtime/draw/color.ts";
import { namedColors } from "../../src/runtime/draw/color-names.ts";
import { createSound } from "../../src/sound/api.ts";
import { createStore } from "../../src/worker/store.ts";
import { startPiece } from "../support/piece.mjs";

const table = JSON.parse(readFileSync(new URL("../../../session/piece/api.json", import.meta.url)));
const members = table.filter(({ kind }) => ["call", "class", "value"].includes(kind));
/** The host makes these, and the runtime only hands them on. */
const fromHost = /^(sound|store)\./;

let api;
await startPiece({
  boot(given) {
    api = given;
  },
});

test("every name in the table is on the API, as what the table says it is", () => {
  const wrong = members.filter(({ name, kind }) => {
    if (fromHost.test(name)) return false;
    const [first, second] = name.split(".");
    const [owner, key] = second ? [api[first] ?? {}, second] : [api, first];
    const found = typeof owner[key] !== "function" ? "value" : /^class\b/.test(owner[key]) ? "class" : "call";
    return !Object.hasOwn(owner, key) || found !== kind;
  });
  assert.deepEqual(
    wrong.map(({ name }) => name),
    [],
  );
});

test("every name on the API is in the table", () => {
  const listed = new Set(members.map(({ name }) => name));
  const namespaces = new Set(
    [...listed].filter((name) => name.includes(".")).map((name) => name.split(".")[0]),
  );
  const names = Object.keys(api).flatMap((name) =>
    namespaces.has(name) ? Object.keys(api[name]).map((key) => `${name}.${key}`) : [name],
  );
  assert.deepEqual(
    names.filter((name) => !listed.has(name)),
    [],
  );
});

test("the table has the names of sound and store", () => {
  const store = Object.getPrototypeOf(createStore({ saved: [], remembered: [] }).api);
  const names = Object.entries({ sound: createSound().api, store }).flatMap(([owner, object]) =>
    Object.keys(object).map((key) => `${owner}.${key}`),
  );
  const listed = members.map(({ name }) => name).filter((name) => fromHost.test(name));
  assert.deepEqual(names.sort(), listed.sort());
});

test("the source check knows the same colour names", () => {
  const listed = readFileSync(new URL("../../../session/piece/colors.txt", import.meta.url), "utf8").match(
    /\w+/g,
  );
  const unlisted = [...namedColors.keys()].filter((name) => !listed.includes(name) && !/^c\d+$/.test(name));
  assert.deepEqual([unlisted, listed.filter((name) => !isColorName(name))], [[], []]);
});

test("every event in the table fires, but for the gamepad's", async () => {
  const events = [];
  const piece = await startPiece({ act: ({ event }) => events.push(event) });
  piece.frames();
  piece.runtime.resize(9, 9);
  for (const [i, phase] of ["move", "down", "move", "up"].entries()) {
    piece.runtime.input({
      kind: "pointer",
      phase,
      id: 1,
      x: 30 * i,
      y: 0,
      device: "mouse",
      button: 0,
      isPrimary: true,
    });
  }
  for (const phase of ["down", "up"]) piece.runtime.input({ kind: "key", phase, key: "a" });
  piece.runtime.input({ kind: "wheel", x: 0, y: 1 });
  piece.frames();
  const names = table.filter(({ kind }) => kind === "event").map(({ name }) => name);
  assert.deepEqual(
    names.filter((name) => !events.some((event) => event.is(name))),
    ["gamepad"],
  );
  assert.deepEqual(
    events.filter((event) => !names.some(event.is)),
    [],
  );
});
