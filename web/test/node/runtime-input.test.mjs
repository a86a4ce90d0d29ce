import assert from "node:assert/strict";
import { test } from "node:test";
import { startPiece } from "../support/piece.mjs";

const mouse = (phase, x, y) => ({
  kind: "pointer",
  phase,
  id: 1,
  x,
  y,
  device: "mouse",
  button: 0,
  pressure: 0.5,
  isPrimary: true,
});
const finger = (id, phase, x, y) => ({ ...mouse(phase, x, y), id, device: "touch", isPrimary: id === 7 });
const key = (phase, name, fields) => ({ kind: "key", phase, key: name, ...fields });

/** Sends the inputs in one frame. Returns the events, and the API as paint then saw it. */
async function send(inputs, act = () => {}) {
  const events = [];
  let api;
  const piece = await startPiece({
    act(given) {
      events.push(given.event);
      act(given);
    },
    paint(given) {
      api = given;
    },
  });
  piece.frames();
  for (const input of inputs) piece.runtime.input(input);
  piece.frames();
  assert.deepEqual(piece.errors, []);
  return { events, names: events.map(({ name }) => name).join(" "), api };
}

test("a mouse moves, touches, draws and lifts", async () => {
  const { events, names, api } = await send([
    mouse("move", 1, 1),
    mouse("down", 2.7, 3),
    mouse("move", 5, 4),
    mouse("move", 6, 8),
    mouse("up", 6, 8),
  ]);
  assert.equal(names, "move touch draw draw lift");
  const { x, y, px, py, delta, drag, device, button, pointer, isPrimary, pressure } = events[3];
  assert.deepEqual([x, y, px, py, delta, drag], [6, 8, 5, 4, { x: 1, y: 4 }, { x: 2, y: 3, w: 4, h: 5 }]);
  assert.deepEqual([device, button, pointer, isPrimary, pressure], ["mouse", 0, 1, true, 0.5]);
  assert.deepEqual([api.pen.x, api.pen.drawing], [6, false]);
});

test("a bare name is the primary pointer, a number another, and any is all", async () => {
  const { events, api } = await send([mouse("move", 0, 0), finger(7, "down", 1, 1), finger(9, "down", 2, 2)]);
  const matches = (event) => ["touch", "touch:1", "touch:2", "touch:any", "draw"].filter(event.is).join(" ");
  assert.deepEqual(events.slice(1).map(matches), ["touch touch:1 touch:any", "touch:2 touch:any"]);
  assert.deepEqual(
    api.pens().map((pen) => pen.pointerId),
    [7, 9],
  );
  assert.deepEqual([api.pen.drawing, api.pens(2).x, api.pens(3)], [true, 2, {}]);
});

test("pen is undefined before any pointer, between touches and once the mouse has left", async () => {
  for (const inputs of [
    [],
    [finger(7, "down", 1, 1), finger(7, "up", 1, 1)],
    [mouse("move", 1, 1), mouse("leave", 1, 1)],
  ]) {
    assert.equal((await send(inputs)).api.pen, undefined);
  }
  assert.equal((await send([mouse("down", 1, 1), mouse("leave", 1, 1)])).names, "touch lift");
});

test("keys match exactly with three parts, and by prefix with fewer", async () => {
  const { events, names } = await send([
    key("down", "ArrowUp", { shift: true, repeat: true }),
    key("up", " "),
  ]);
  assert.equal(names, "keyboard:down:arrowup keyboard:up:space");
  const patterns = [
    "keyboard",
    "keyboard:down",
    "keyboard:up",
    "keyboard:down:a",
    "keyboard:down:arrowup",
    "keyboard:down:ArrowUp",
  ];
  assert.deepEqual(patterns.map(events[0].is), [true, true, false, false, true, false]);
  assert.deepEqual([events[0].key, events[0].shift, events[0].repeat], ["ArrowUp", true, true]);
});

test("pointer events come before keys, and a quick stroke is a swipe", async () => {
  const { events, names } = await send([
    key("down", "a"),
    { kind: "wheel", x: 0, y: 3 },
    mouse("down", 60, 0),
    mouse("up", 0, 5),
  ]);
  assert.equal(names, "scroll touch lift swipe:left keyboard:down:a");
  assert.equal(events[0].y, 3);
  assert.deepEqual(["swipe", "swipe:left", "swipe:up"].map(events[3].is), [true, true, false]);
});

/** The callbacks that a 10 × 10 button at the origin makes. */
async function buttonCalls(inputs, { refuse = false, disabled = false } = {}) {
  const calls = [];
  const note = (name) => () => calls.push(name) && !refuse;
  const callbacks = Object.fromEntries(
    "down push cancel up over out scrub hover leave".split(" ").map((name) => [name, note(name)]),
  );
  let button;
  await send(inputs, ({ ui, event }) => {
    button ??= Object.assign(new ui.Button({ x: 0, y: 0, w: 10, h: 10 }), { disabled });
    button.act(event, callbacks);
  });
  return calls.join(" ");
}

test("a button's callbacks", async () => {
  const click = [mouse("down", 1, 1), mouse("up", 9, 9)];
  assert.equal(await buttonCalls(click), "down push up");
  assert.equal(await buttonCalls(click, { refuse: true }), "down");
  assert.equal(await buttonCalls(click, { disabled: true }), "");
  assert.equal(await buttonCalls([mouse("down", 10, 1), mouse("move", 1, 1), mouse("up", 1, 1)]), "over");
  assert.equal(
    await buttonCalls([mouse("down", 1, 1), mouse("move", 12, 1), mouse("up", 12, 1)]),
    "down out scrub cancel up",
  );
  assert.equal(
    await buttonCalls([mouse("move", 1, 1), mouse("move", 2, 1), mouse("move", 12, 1)]),
    "hover leave",
  );
  assert.equal(
    await buttonCalls([finger(7, "down", 20, 1), finger(9, "down", 1, 1), finger(7, "up", 20, 1)]),
    "down",
  );
});

test("a finger that slid onto a button stays over it, whatever other fingers do", async () => {
  const slide = [finger(7, "down", 20, 1), finger(9, "down", 30, 1), finger(7, "move", 1, 1)];
  const meanwhile = [finger(9, "move", 31, 1), finger(7, "move", 2, 1), finger(9, "up", 31, 1)];
  assert.equal(await buttonCalls([...slide, ...meanwhile, finger(7, "move", 20, 1)]), "over out");
});

test("a function given to a button means push", async () => {
  let [button, pushes] = [undefined, 0];
  await send([mouse("down", 1, 1), mouse("up", 1, 1)], ({ ui, event }) => {
    button ??= new ui.TextButton("Go");
    button.act(event, () => pushes++);
  });
  assert.equal(pushes, 1);
});
