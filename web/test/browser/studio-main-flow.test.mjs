import assert from "node:assert/strict";
import { test } from "node:test";
import { edit, say, write } from "../support/model.mjs";
import {
  button,
  composer,
  middlePixel,
  newProfile,
  openStudio,
  sendPrompt,
  settled,
  showsColour,
  solid,
  stateOf,
  studioReady,
  until,
  useRig,
} from "../support/studio.mjs";

const rig = useRig();

async function certifiedColour(page) {
  const { certified, png } = await page.evaluate(() => window.aesel.capture());
  assert.equal(certified, true);
  return middlePixel(Buffer.from(png, "base64"));
}

test("a newcomer signs in, makes a piece, revises it, comes back to it, and others see it", async (t) => {
  const page = await (await newProfile(t, rig)).newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => {
    if (/^http/.test(request.url()) && !request.url().startsWith(rig.server.url)) faults.push(request.url());
  });

  await page.goto(await rig.server.admin("link"));
  await page.getByRole("textbox", { name: "Handle" }).fill("no spaces");
  await button(page, "Claim").click();
  await page.getByRole("alert").waitFor();
  await page.getByRole("textbox", { name: "Handle" }).fill("newcomer");
  await page.keyboard.press("Enter");
  await studioReady(page);
  assert.equal(await page.getByRole("switch", { name: "Auto-publish" }).isChecked(), true);
  assert.equal((await stateOf(page)).publication, null);

  rig.model.reply(write(solid(255, 0, 0), "A red field"));
  rig.model.reply(say("It is **red** now."));
  await sendPrompt(page, "make it red");
  await settled(page);
  assert.deepEqual(await certifiedColour(page), [255, 0, 0]);
  assert.equal(await page.getByRole("log").locator("strong").textContent(), "red");
  assert.equal(await composer(page).inputValue(), "");
  await page.getByText("r1 rendered").waitFor();
  await page
    .getByRole("log")
    .getByText(/\d braincells/)
    .waitFor();

  rig.model.reply(edit("255, 0, 0", "0, 0, 255"));
  await sendPrompt(page, "now blue");
  await settled(page);
  assert.deepEqual(await certifiedColour(page), [0, 0, 255]);
  await page.getByText("r2 is live").waitFor();
  await composer(page).fill("and next, green");
  const before = await stateOf(page);
  const conversation = await page.getByRole("log").innerText();

  await page.reload();
  await studioReady(page);
  await settled(page);
  assert.deepEqual((await stateOf(page)).notebook, before.notebook);
  assert.equal(await page.getByRole("log").innerText(), conversation);
  assert.equal(await composer(page).inputValue(), "and next, green");
  assert.deepEqual(await certifiedColour(page), [0, 0, 255]);

  const visitor = await (await newProfile(t, rig)).newPage();
  await visitor.goto(await page.getByRole("link", { name: /^@newcomer\// }).getAttribute("href"));
  await showsColour(visitor, [0, 0, 255]);
  assert.deepEqual(faults, []);
});

test("a second account in the same browser sees nothing of the first", async (t) => {
  const context = await newProfile(t, rig);
  const first = await openStudio(t, rig, { context, handle: "first" });
  rig.model.reply(write(solid(1, 2, 3)));
  await sendPrompt(first, "a private thought");
  await settled(first);
  await composer(first).fill("an unsent thought");
  await button(first, "@first").click();
  await button(first, "Sign out").click();
  await first.getByText("aesel admin link").waitFor();
  await first.reload();
  await until(first, ({ account }) => account === "signed-out");
  await first.close();

  const second = await openStudio(t, rig, { context, handle: "second" });
  const state = await stateOf(second);
  assert.equal(state.handle, "second");
  assert.equal(state.notebooks.length, 1);
  assert.equal(await composer(second).inputValue(), "");
  const everything = await second.evaluate(async () => document.body.textContent + (await aesel.exportAll()));
  assert.doesNotMatch(everything, /thought|1, 2, 3/);
  await second.close();

  const again = await openStudio(t, rig, { context, handle: "first" });
  await again.getByRole("log").getByText("a private thought").waitFor();
});

test("with the switch off before the first turn, nothing goes public until Publish", async (t) => {
  const page = await openStudio(t, rig, { handle: "quiet" });
  await page.getByRole("switch", { name: "Auto-publish" }).click();
  await page.getByText("Auto-publish is off").waitFor();
  rig.model.reply(write(solid(0, 200, 0)));
  await sendPrompt(page, "green");
  await settled(page);
  assert.equal((await stateOf(page)).publication, null);

  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const url = `${rig.server.url}/@quiet/meadow`;
  await button(page, "Share").click();
  await page.getByRole("textbox", { name: "Slug" }).fill("meadow");
  await button(page, "Set slug").click();
  await button(page, "Publish r1").click();
  await page.getByRole("img", { name: "QR code" }).waitFor();
  await button(page, "Copy link").click();
  await page.getByText("Copied").waitFor();
  assert.equal(await clipboard(), url);
  await button(page, "Copy embed").click();
  await button(page, "Copy embed").waitFor({ state: "hidden" });
  assert.ok((await clipboard()).startsWith(`<iframe src="${url}?embed"`));
  assert.equal((await fetch(url)).status, 200);

  await button(page, "Unpublish").click();
  await page.getByRole("dialog").getByText("not published").waitFor();
  assert.equal((await fetch(url)).status, 404);
});
