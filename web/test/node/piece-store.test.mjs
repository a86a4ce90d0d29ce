import assert from "node:assert/strict";
import { test } from "node:test";
import { createStore } from "../../src/worker/store.ts";

test("only what differs since the last frame is sent to be saved", () => {
  const saved = [
    ["kept", "1"],
    ["dropped", "2"],
  ];
  const { api: store, takeChanges } = createStore({ saved, remembered: [] });
  const persist = (key, value) => Object.assign(store, { [key]: value }).persist(key);
  for (let i = 0; i < 100; i++) {
    persist(`passing ${i}`, i);
    store.delete(`passing ${i}`);
  }
  persist("kept", 5);
  persist("kept", 1);
  persist("added", [3]);
  store.delete("dropped");
  assert.deepEqual(Object.fromEntries(takeChanges()), { added: "[3]", dropped: null });
  assert.deepEqual(takeChanges(), []);
});
