import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { write } from "../support/model.mjs";
import { installPackage } from "../support/package.mjs";
import { serveFolder } from "../support/static.mjs";
import { middlePixel, newProfile, showsColour, solid, useRig } from "../support/studio.mjs";

const rig = useRig();
const installed = join(installPackage(), "node_modules/aesel");

async function openExample(t) {
  const page = await (await newProfile(t, rig)).newPage();
  await page.goto(`${await serveFolder(t, installed)}/examples/session.html`);
  return page;
}

test("the example page, on another origin, makes, runs and publishes a piece", async (t) => {
  const page = await openExample(t);
  rig.model.reply(write(solid(250, 120, 10)));
  await page.getByLabel("Site").fill(rig.server.url);
  await page.getByLabel("Token").fill(await rig.server.admin("token", "guest"));
  await page.getByRole("button").click();
  await page.getByText(`${rig.server.url}/@guest/`).waitFor();
  await showsColour(page.locator("#piece"), [250, 120, 10]);
});

test("two sessions in one page each certify their own frame, and dispose removes it", async (t) => {
  const page = await openExample(t);
  const pieces = [
    { token: await rig.server.admin("token", "one"), source: solid(1, 1, 1) },
    { token: await rig.server.admin("token", "two"), source: solid(2, 2, 2) },
  ];
  const pngs = await page.evaluate(
    async ([site, list]) => {
      const { createSession } = await import("/browser.js");
      return Promise.all(
        list.map(async ({ token, source }) => {
          const preview = document.body.appendChild(document.createElement("div"));
          preview.style.height = "100px";
          const session = await createSession({ site, token, preview });
          await session.ready;
          await session.editSource(source);
          while (session.state().preview.status === "loading") await new Promise(requestAnimationFrame);
          const { png } = await session.capture();
          await session.dispose();
          return png;
        }),
      );
    },
    [rig.server.url, pieces],
  );
  assert.deepEqual(
    pngs.map((png) => middlePixel(Buffer.from(png, "base64"))),
    [
      [1, 1, 1],
      [2, 2, 2],
    ],
  );
  assert.equal(await page.locator("iframe").count(), 0);
});
