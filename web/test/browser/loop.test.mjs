// The model is told what its piece really did.
import assert from "node:assert/strict";
import { test } from "node:test";
import { edit, say, write } from "../support/model.mjs";
import { middlePixel, openStudio, solid, stateOf, until, useRig } from "../support/studio.mjs";

const rig = useRig();
const ask = (page, text) => page.evaluate((words) => window.aesel.ask(words), text);
const resultIn = (request) =>
  request.messages.at(-1).content.find(({ type }) => type === "tool_result").content;

const throwing = `export function paint({ wipe, paintCount }) {
  wipe(20, 200, 90);
  console.log("frame", paintCount);



  missing();
}
`;

test("a piece throws, the model hears of it, and only the repair goes public", async (t) => {
  const page = await openStudio(t, rig);
  const uploads = [];
  page.on("request", (request) => {
    if (request.headers()["x-amz-acl"]) uploads.push(request.postData());
  });
  rig.model.reply(write(throwing));
  rig.model.reply(say("Mending it."), edit("  missing();\n", ""));
  await ask(page, "a green field");

  const [failure, repair] = rig.model.requests.slice(-2).map((request) => resultIn(request)[0].text);
  assert.match(failure, /Preview: failed/);
  assert.match(failure, /<piece-output>\nerror: line 7, column 3: .*missing is not defined/);
  assert.match(repair, /Revision 2 is saved.\nPreview: rendered/);
  assert.match(repair, /blank.*#14c85a/is);
  assert.match(repair, /log: .*frame \d+/);

  await until(page, ({ publication }) => publication?.current);
  assert.deepEqual(uploads, [throwing.replace("  missing();\n", "")]);
});

test("an endless loop reaches the model as a stall", async (t) => {
  const page = await openStudio(t, rig);
  rig.model.reply(write("export function paint() {\n  for (;;);\n}\n"));
  await ask(page, "hang");
  assert.match(resultIn(rig.model.requests.at(-1))[0].text, /Preview: stalled.*endless loop/s);
  assert.equal(await page.evaluate(() => window.aesel.entries().at(-1).code), "piece_failed");
  assert.equal((await stateOf(page)).publication, null);
});

test("a model that takes images gets the certified frame", async (t) => {
  const page = await openStudio(t, rig);
  const { id } = (await stateOf(page)).server.models.find(({ images }) => images);
  await page.evaluate((model) => window.aesel.setModel(model), id);
  rig.model.reply(write(solid(200, 30, 60)));
  await ask(page, "red");
  const [, image] = resultIn(rig.model.requests.at(-1));
  assert.deepEqual(middlePixel(Buffer.from(image.source.data, "base64")), [200, 30, 60]);
});

test("in a hidden tab the result is unverified, and publishing waits for the frame", async (t) => {
  const page = await openStudio(t, rig);
  // Headless Chromium never hides a tab.
  const setVisibility = (value) =>
    page.evaluate((state) => {
      Object.defineProperty(document, "visibilityState", { value: state, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  await setVisibility("hidden");
  rig.model.reply(write(solid(1, 2, 3)));
  await ask(page, "unseen");
  assert.match(resultIn(rig.model.requests.at(-1))[0].text, /Preview: unverified/);
  await page.waitForTimeout(2500);
  const { preview, publication } = await stateOf(page);
  assert.deepEqual([preview.status, publication], ["loading", null]);

  await setVisibility("visible");
  await until(page, (state) => state.publication?.current);
});
