import assert from "node:assert/strict";
import { test } from "node:test";
import { showsColour } from "../support/studio.mjs";
import { startDriver } from "../support/webdriver.mjs";
import { makeBluePiece, useServer, workOf } from "../support/webkit.mjs";

const rig = useServer();

test("in WebKit, a newcomer signs in, makes a piece, comes back to it, and others see it", async (t) => {
  const driver = await startDriver();
  t.after(driver.stop);
  const page = await driver.open();
  await page.goto(await rig.server.admin("link"));
  await makeBluePiece(page, rig.model, "newcomer");
  const before = await workOf(page);

  await page.reload();
  assert.deepEqual(await workOf(page), before);
  await page.close();

  const visitor = await driver.open();
  await visitor.goto(before.publication.url);
  await showsColour(visitor, [0, 0, 255]);
});
