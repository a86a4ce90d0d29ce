import assert from "node:assert/strict";
import { test } from "node:test";
import { newProfile, showsColour, solid, useRig } from "../support/studio.mjs";

const rig = useRig();

test("a viewer follows the channel without a reload, before any publish and across a restart", async (t) => {
  const token = await rig.server.admin("token", "caster");
  const push = async (source) => {
    const body = JSON.stringify({ piece: "sea", source, codeChannel: "caster/sea" });
    const headers = { authorization: `Bearer ${token}` };
    assert.equal((await fetch(`${rig.server.url}/run`, { method: "POST", headers, body })).status, 200);
  };
  const page = await (await newProfile(t, rig)).newPage();
  await page.goto(`${rig.server.url}/@caster/sea`);
  await page.getByText("Nothing is published here").waitFor();
  await page.evaluate(() => {
    window.neverReloaded = true;
  });

  await push(solid(10, 20, 200));
  await showsColour(page, [10, 20, 200]);
  await rig.server.stop();
  await rig.server.start();
  await push(solid(200, 20, 10));
  await showsColour(page, [200, 20, 10]);
  assert.equal(await page.evaluate(() => window.neverReloaded), true);
  assert.equal(await page.getByRole("alert").count(), 0);
});
