import assert from "node:assert/strict";
import { test } from "node:test";
import { logged, run, useSandbox } from "../support/sandbox.mjs";

const rig = useSandbox();
const reader = `export async function boot({ store }) {
  console.log("found", { ...store }, await store.retrieve("score"), await store.retrieve("gone"));
}`;

async function found(page, storeKey) {
  await run(page, reader, storeKey);
  return logged(page, "^found");
}

test("a store outlives revisions, and what is persisted outlives the page", async (t) => {
  const page = await rig.open(t);
  await run(
    page,
    `export function boot({ store }) {
  store.mood = "calm";
  store.gone = 1; store.persist("gone"); store.delete("gone");
}
export function leave({ store }) { store.score = [3]; store.persist("score", "local:db"); }`,
  );
  assert.equal(await found(page), 'found {"mood":"calm","score":[3]} [3] null');
  assert.equal(await found(page, "another notebook"), "found {} null null");
  await page.reload();
  assert.equal(await found(page), "found {} [3] null");
  assert.equal(await page.evaluate(() => localStorage.length), 0);
});

test("a painting comes back from the store with its pixels", async (t) => {
  const page = await rig.open(t);
  const pixels = "new Uint8ClampedArray([0, 34, 92, 255])";
  await run(page, `function boot({ store }) { store.art = { pixels: ${pixels} }; store.persist("art"); }`);
  await run(
    page,
    `export async function boot({ store }) {
  const { pixels } = await store.retrieve("art");
  console.log(pixels.constructor.name, pixels);
}`,
  );
  assert.equal(await logged(page), "Uint8ClampedArray [0,34,92,255]");
});

test("the cap counts what earlier visits saved, and a refused write loses nothing", async (t) => {
  const page = await rig.open(t);
  const fill = (key) =>
    `function boot({ store }) { store.${key} = "x".repeat(1.2e6); store.persist("${key}"); }`;
  assert.equal((await run(page, fill("a"))).kind, "painted");
  assert.equal((await run(page, fill("a"))).kind, "painted");
  assert.match((await run(page, fill("b"))).event.message, /at most/);
  await run(
    page,
    `export async function boot({ store }) { console.log((await store.retrieve("a")).length); }`,
  );
  assert.equal(await logged(page), "1200000");
});
