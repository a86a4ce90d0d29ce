// The host with pieces running in a second view, which has a stand-in for Aesthetic Computer's runtime.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { webDir } from "../../build/output.ts";
import { useHost } from "../support/gtk-host.mjs";
import { write } from "../support/model.mjs";
import { serveFolder } from "../support/static.mjs";
import { runSource, settled, solid, stateOf, until } from "../support/studio.mjs";
import { accountIs, certifiedColour, useServer } from "../support/webkit.mjs";

const rig = useServer();

async function openWithRuntime(t, handle, query = "") {
  const host = await useHost(t, rig);
  await host.signIn(handle);
  const origin = await serveFolder(t, join(webDir, "test/support"));
  const page = await host.start("--runtime", `${origin}/ac-runtime.html${query}`);
  await accountIs(page, "ready");
  return page;
}

test("that runtime's events certify a frame, and its errors fail a revision", async (t) => {
  const page = await openWithRuntime(t, "proven");
  await runSource(page, solid(10, 120, 230));
  await settled(page);
  assert.deepEqual(await certifiedColour(page), [10, 120, 230]);
  await until(page, ({ publication }) => publication?.current);

  await runSource(page, "export function paint() { throw new Error('no paint left'); }");
  assert.equal((await stateOf(page)).preview.status, "failed");
  await page.shows("no paint left");
  assert.equal((await page.evaluate(() => window.aesel.capture())).certified, false);
});

test("a runtime that sends no events is reported as unable to give proof", async (t) => {
  const page = await openWithRuntime(t, "unproven", "?silent");
  rig.model.reply(write(solid(1, 2, 3)));
  await page.evaluate(() => window.aesel.ask("anything"));
  assert.match(JSON.stringify(rig.model.requests.at(-1).messages.at(-1)), /unverified/i);
  await until(page, ({ preview }) => preview.silent && preview.revision === 1);
  await page.shows("cannot give proof");
  assert.equal((await page.evaluate(() => window.aesel.capture())).certified, false);
  assert.equal((await stateOf(page)).publication, null);

  // Silence is not held against the piece, as a hang would be.
  await page.reload();
  await until(page, ({ preview }) => preview.silent && preview.status === "loading");
});
