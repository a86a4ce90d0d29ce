import assert from "node:assert/strict";
import { test } from "node:test";
import { importConversation, longTranscript } from "../support/conversation.mjs";
import { say } from "../support/model.mjs";
import {
  button,
  composer,
  newProfile,
  openStudio,
  pause,
  sendPrompt,
  settled,
  stateOf,
  studioReady,
  until,
  useRig,
} from "../support/studio.mjs";

const rig = useRig();

const paragraphs = (count, word) => Array.from({ length: count }, (_, n) => `${word} ${n}\n\n`);
const nextFrames = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const scrollTop = (page) => page.locator(".scroller").evaluate((view) => view.scrollTop);

test("typing before the core has loaded is kept, through sign-in and after a saved draft", async (t) => {
  const context = await newProfile(t, rig);
  let held = pause();
  await context.route(/\/api\/config|\.wasm$/, async (route) => {
    await held;
    await route.continue();
  });
  const page = await context.newPage();
  await page.goto(await rig.server.admin("link", "early"));
  await composer(page).fill("typed at once");
  await composer(page).press("Enter");
  assert.equal((await stateOf(page)).account, "checking");
  held.resume();
  await studioReady(page);
  assert.equal(await composer(page).inputValue(), "typed at once");

  held = pause();
  await page.reload();
  await composer(page).fill("and more");
  const heard = page.evaluate(async () => {
    const types = new Set();
    window.aesel.on(({ type }) => types.add(type));
    await window.aesel.ready;
    return { heardState: types.has("state"), handle: window.aesel.state().handle };
  });
  await nextFrames(page);
  held.resume();
  assert.deepEqual(await heard, { heardState: true, handle: "early" });
  await studioReady(page);
  assert.equal(await composer(page).inputValue(), "typed at once\nand more");
});

test("Enter that confirms an IME candidate sends nothing, and nor does Shift+Enter", async (t) => {
  const page = await openStudio(t, rig);
  await composer(page).fill("にじ");
  await composer(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229, isComposing: false });
  await composer(page).dispatchEvent("keydown", { key: "Enter", keyCode: 13, isComposing: true });
  await composer(page).press("Shift+Enter");
  await page.keyboard.insertText("の絵");
  assert.equal(await composer(page).inputValue(), "にじ\nの絵");
  await composer(page).press("Enter");
  await page.getByRole("log").getByText("Done.").waitFor();
  const prompts = await page.evaluate(() => aesel.entries().filter(({ role }) => role === "user"));
  assert.deepEqual(
    prompts.map(({ text }) => text),
    ["にじ\nの絵"],
  );
});

test("no field on a phone has text under 16 px, which would make it zoom", async (t) => {
  const page = await openStudio(t, rig, {
    viewport: { width: 360, height: 740 },
    hasTouch: true,
    isMobile: true,
  });
  await page.getByRole("tab", { name: "Code" }).tap();
  await page.getByRole("textbox", { name: "Source" }).waitFor();
  const sizes = await page
    .locator("textarea, select, [contenteditable]")
    .evaluateAll((fields) => fields.map((field) => getComputedStyle(field).fontSize));
  assert.deepEqual(sizes, ["16px", "16px", "16px"]);
});

test("HTML, a javascript: link and a remote image stay text, in a reply and in an import", async (t) => {
  const page = await openStudio(t, rig);
  const requested = [];
  page.on("request", (request) => request.url().includes("lure") && requested.push(request.url()));
  const markup = `<img src="${rig.server.url}/lure.png" onerror="window.ran = 1"><script>window.ran = 1</script>`;
  const text = `${markup}\n\n[click](javascript:window.ran=1) ![picture](${rig.server.url}/lure.gif)\n\nThe end`;

  async function assertInert() {
    const log = page.getByRole("log");
    await log.locator(".prose").getByText("The end").waitFor();
    assert.ok((await log.locator(".prose").innerText()).includes(markup));
    assert.equal(await log.locator("img, script, [href^=javascript]").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    assert.deepEqual(requested, []);
  }

  const held = pause();
  rig.model.reply({ parts: [...text.match(/.{1,7}/gs), held] });
  await sendPrompt(page, markup);
  await assertInert();
  held.resume();
  await settled(page);
  await assertInert();

  await importConversation(page, [
    { role: "user", text },
    { role: "assistant", text },
  ]);
  await page.getByRole("banner").getByText("Imported").waitFor();
  await assertInert();
});

test("a reply is followed as it grows, but not once the reader has scrolled up", async (t) => {
  const page = await openStudio(t, rig);
  const held = pause();
  rig.model.reply({ parts: [...paragraphs(60, "early"), held, ...paragraphs(60, "late")] });
  await sendPrompt(page, "talk");
  await page.getByText("early 59").waitFor();
  await nextFrames(page);
  assert.ok((await page.getByText("early 59").boundingBox()).y < 800);

  await page.locator(".scroller").evaluate((view) => view.scrollTo(0, 300));
  await button(page, "Latest").waitFor();
  held.resume();
  await settled(page);
  await nextFrames(page);
  assert.equal(await scrollTop(page), 300);
  await button(page, "Latest").click();
  assert.ok((await page.getByText("late 59").boundingBox()).y < 800);
});

test("code shows as it is written, and Stop keeps the working piece", async (t) => {
  const page = await openStudio(t, rig);
  const { source } = (await stateOf(page)).notebook;
  rig.model.reply({ tool: "write_piece", parts: ['{"source":"const halfWritten = 1;\\n', pause()] });
  await sendPrompt(page, "begin");
  await page.getByText("const halfWritten = 1;").waitFor();
  await button(page, "Stop").click();
  await page.getByRole("log").getByText("interrupted").waitFor();
  assert.equal((await stateOf(page)).notebook.source, source);
});

test("code in a reply is highlighted and can be copied", async (t) => {
  const page = await openStudio(t, rig, { permissions: ["clipboard-read", "clipboard-write"] });
  rig.model.reply(say("Try:\n\n```js\nconst a = '<b>';\n```\n"));
  await sendPrompt(page, "show me");
  await button(page, "Copy").click();
  await page.getByText("Copied").waitFor();
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), "const a = '<b>';\n");
  assert.equal(await page.locator(".tok-keyword").textContent(), "const");
});

test("a reload during a turn brings back what had come, marked interrupted, and sends nothing", async (t) => {
  const page = await openStudio(t, rig);
  await settled(page);
  rig.model.reply({ parts: ["So far, so good", pause()] });
  await sendPrompt(page, "a long one");
  await page.getByText("So far, so good").waitFor();
  const sent = rig.model.requests.length;
  await page.reload();
  await studioReady(page);
  await page.locator(".entry.assistant", { hasText: "So far, so good" }).getByText("interrupted").waitFor();
  await page.locator(".entry.user", { hasText: "a long one" }).getByText("interrupted").waitFor();
  await settled(page);
  assert.equal(rig.model.requests.length, sent);
});

test("a prompt that could not be sent goes back into the composer, with the reason", async (t) => {
  const page = await openStudio(t, rig);
  await page.route("**/api/account", (route) => route.abort());
  await composer(page).fill("do not lose me");
  await composer(page).press("Enter");
  await page.getByRole("alert").waitFor();
  assert.equal(await composer(page).inputValue(), "do not lose me");
  assert.equal((await stateOf(page)).notebook.turns, 0);
});

test("1,000 messages open and scroll a page at a time, and the reader's place holds", async (t) => {
  const page = await openStudio(t, rig);
  await importConversation(page, longTranscript(1000));
  await page.reload();
  await page.getByText("Reply 999").waitFor();
  await until(page, ({ notebook }) => notebook.turns === 500);

  // A stall would be much drawn in one step, so this counts work rather than time on a busy machine.
  const { mostAtOnce, farthestJump, total } = await page.locator(".scroller").evaluate(async (view) => {
    const entries = view.getElementsByClassName("entry");
    let [mostAtOnce, farthestJump] = [entries.length, 0];
    while (entries.length < 1000) {
      view.scrollTop = 0;
      const [drawn, anchor] = [entries.length, entries[0]];
      const top = anchor.getBoundingClientRect().top;
      while (entries.length === drawn) await new Promise(requestAnimationFrame);
      mostAtOnce = Math.max(mostAtOnce, entries.length - drawn);
      farthestJump = Math.max(farthestJump, Math.abs(anchor.getBoundingClientRect().top - top));
    }
    return { mostAtOnce, farthestJump, total: entries.length };
  });
  assert.equal(total, 1000);
  assert.ok(mostAtOnce <= 20, `${mostAtOnce} entries were drawn at once`);
  assert.ok(farthestJump <= 1, `the view jumped by ${farthestJump} px`);
  await page.getByText("Prompt 0.").waitFor();
});

test("a starter prompt takes the place of another, but never of what was typed", async (t) => {
  const page = await openStudio(t, rig);
  const [first, second] = await page.evaluate(() => aesel.starters().map(({ prompt }) => prompt));
  await composer(page).fill("my own words");
  for (const prompt of [first, second]) {
    await button(page, prompt).click();
    await until(page, ({ notebook }, ending) => notebook.composer.endsWith(ending), prompt);
    await nextFrames(page);
    assert.equal(await composer(page).inputValue(), `my own words\n${prompt}`);
  }
});

test("a prompt stopped before its turn begins goes back, ahead of what was typed since", async (t) => {
  const page = await openStudio(t, rig);
  await page.route("**/api/account", () => {});
  await composer(page).fill("the first thought");
  await composer(page).press("Enter");
  await button(page, "Stop").waitFor();
  await composer(page).fill("the second");
  await composer(page).press("Escape");
  await button(page, "Send").waitFor();
  assert.equal(await composer(page).inputValue(), "the first thought\nthe second");
});
