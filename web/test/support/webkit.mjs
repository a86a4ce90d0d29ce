// The steps of the main flow, for a page that WebDriver drives.
import assert from "node:assert/strict";
import { after, before } from "node:test";
import { edit, say, startModel, write } from "./model.mjs";
import { freePort, startServer } from "./server.mjs";
import { middlePixel, settled, solid, stateOf, until } from "./studio.mjs";
import { enterKey } from "./webdriver.mjs";

/** Starts a model and a server for one test file, and stops them after it. */
export function useServer() {
  const rig = {};
  before(async () => {
    rig.model = await startModel();
    rig.callbackPort = await freePort();
    const callback = `http://localhost:${rig.callbackPort}/callback`;
    rig.server = await startServer({ args: ["--upstream", rig.model.url, "--redirect-uri", callback] });
  });
  after(async () => {
    rig.model?.stop();
    await rig.server?.stop();
  });
  return rig;
}

export const accountIs = (page, status) => until(page, ({ account }, wanted) => account === wanted, status);

/** Types a prompt and presses Enter. Resolves once the turn has begun. */
export async function sendPrompt(page, text) {
  const { turns } = (await stateOf(page)).notebook;
  await page.type("Prompt", text + enterKey);
  await until(page, ({ notebook }, earlier) => notebook.turns > earlier, turns);
}

export async function certifiedColour(page) {
  const { certified, png } = await page.evaluate(() => window.aesel.capture());
  assert.equal(certified, true);
  return middlePixel(Buffer.from(png, "base64"));
}

/** Claims a handle, has the model make a red piece and turn it blue, and waits until that is public. */
export async function makeBluePiece(page, model, handle) {
  await accountIs(page, "needs-handle");
  await page.type("Handle", handle + enterKey);
  await accountIs(page, "ready");
  await settled(page);

  model.reply(write(solid(255, 0, 0), "A red field"));
  model.reply(say("It is **red** now: 赤."));
  await sendPrompt(page, "make it red");
  await settled(page);
  assert.deepEqual(await certifiedColour(page), [255, 0, 0]);
  await page.shows("It is red now: 赤.");

  model.reply(edit("255, 0, 0", "0, 0, 255"));
  await sendPrompt(page, "now blue");
  await settled(page);
  assert.deepEqual(await certifiedColour(page), [0, 0, 255]);
  await page.shows("r2 is live");
  await page.type("Prompt", "and next, green");
  await until(page, ({ notebook }) => notebook.composer === "and next, green");
}

/** What must be the same after a reload or a restart. */
export async function workOf(page) {
  await accountIs(page, "ready");
  await settled(page);
  const { notebook, publication } = await stateOf(page);
  const entries = await page.evaluate(() => window.aesel.entries());
  return { notebook, publication, entries, colour: await certifiedColour(page) };
}
