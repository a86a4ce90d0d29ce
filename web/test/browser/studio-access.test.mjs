import assert from "node:assert/strict";
import { test } from "node:test";
import { audit } from "../support/audit.mjs";
import {
  amendJSON,
  button,
  composer,
  newProfile,
  openStudio,
  runSource,
  sendPrompt,
  settled,
  stateOf,
  until,
  useRig,
} from "../support/studio.mjs";

const rig = useRig({ scripted: true });

const heading = (page, name) => page.getByRole("heading", { name }).waitFor();

test("the screens before the studio are accessible, and each says what to do", async (t) => {
  const page = await (await newProfile(t, rig)).newPage();
  await page.goto(rig.server.url);
  await page.getByText("./build.sh run").waitFor();
  await audit(page, "signed-out");

  const { auth } = await (await fetch(`${rig.server.url}/api/config`)).json();
  await amendJSON(page, "**/api/config", { auth: { ...auth, embedded: false } });
  await page.reload();
  await button(page, "Sign in").waitFor();
  await audit(page, "outside-issuer");
  await page.unrouteAll();

  await amendJSON(page, "**/api/account", { emailVerified: false });
  await page.goto(await rig.server.admin("link"));
  await heading(page, "Verify your email");
  await audit(page, "unverified");
  await page.unrouteAll();

  await button(page, "Check again").click();
  await heading(page, "Pick a handle");
  await audit(page, "pick-handle");

  await page.route("**/api/account", (route) => route.abort());
  await page.reload();
  await heading(page, "The server is not answering");
  await audit(page, "unavailable");

  await page.route(/\.wasm$/, (route) => route.abort());
  await page.reload();
  await heading(page, "The studio did not load");
  await audit(page, "not-loaded");
});

test("the studio's own screens are accessible", async (t) => {
  const page = await openStudio(t, rig, { handle: "sixteen.letters1" });
  await page.getByText(/The model here is scripted.*OPENROUTER_API_KEY.*--upstream/).waitFor();
  await audit(page, "welcome");

  await page.getByRole("list", { name: "Starter prompts" }).getByRole("button").first().click();
  await until(page, ({ notebook }) => notebook.composer !== "");
  await button(page, "Send").click();
  await page.getByText("r1 is live").waitFor();
  await settled(page);
  await audit(page, "conversation");

  for (const [name, opener, shown] of [
    ["notebooks", /^Notebooks/, ".card img"],
    ["share", "Share", "img.qr"],
    ["braincells", /braincells$/, ".ledger"],
    ["account", /^@/, ".facts"],
  ]) {
    await button(page, opener).click();
    await page.locator(shown).waitFor();
    await audit(page, name);
    await button(page, "Close").click();
  }

  const { source } = (await stateOf(page)).notebook;
  await runSource(page, `console.warn("careful");\nunknownName();\n${source}`);
  await button(page, "Console").click();
  await page.getByRole("tab", { name: "Code" }).click();
  await page.locator("[data-severity=error]").waitFor();
  await audit(page, "code");
  await button(page, "Console").click();

  await page.getByRole("tab", { name: "History" }).click();
  await button(page, /^r1/).click();
  await page.locator(".diff").waitFor();
  await audit(page, "history");
});

// Only a WebKit host has other providers, so here the state and the two commands are stand-ins.
test("approvals and the choice of provider are drawn from the state, and forwarded", async (t) => {
  const page = await openStudio(t, rig);
  await page.evaluate(() => {
    const { state } = aesel;
    const approvals = [{ id: "a1", title: "Run a command", detail: "ls -la <dir>" }];
    window.calls = [];
    aesel.state = () => ({ ...state(), approvals, providers: [...state().providers, "claude"] });
    aesel.respondToApproval = aesel.setProvider = async (...args) => calls.push(args);
    return aesel.setComposer("");
  });
  await page.getByText("ls -la <dir>").waitFor();
  await audit(page, "approval");
  await button(page, "Allow for this conversation").click();
  await page.getByRole("combobox", { name: "Provider" }).selectOption("claude");
  assert.deepEqual(await page.evaluate(() => calls), [["a1", "always"], ["claude"]]);
});

test("the keyboard alone can prompt, edit, leave the editor, and open and close a sheet", async (t) => {
  const page = await openStudio(t, rig);
  const hasFocus = (target) => target.evaluate((element) => element.matches(":focus"));
  async function tabTo(target) {
    for (let presses = 0; !(await hasFocus(target)); presses++) {
      assert.ok(presses < 80, `Tab never reached ${target}`);
      await page.keyboard.press("Tab");
    }
  }

  await tabTo(composer(page));
  await page.keyboard.type("something calm\n");
  await page.getByText("r1 rendered").waitFor();
  await settled(page);

  await tabTo(page.getByRole("tab", { name: "Conversation" }));
  await page.keyboard.press("ArrowRight");
  await tabTo(page.getByRole("textbox", { name: "Source" }));
  await page.keyboard.type("// mine\n");
  await page.getByText("r2 rendered").waitFor();

  await tabTo(button(page, "Share"));
  await page.keyboard.press("Enter");
  await tabTo(page.getByRole("textbox", { name: "Slug" }));
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal(await hasFocus(button(page, "Share")), true);
  await tabTo(button(page, "Pause"));
});

test("with reduced motion, the page itself holds still during a turn", async (t) => {
  const page = await openStudio(t, rig);
  await page.route("**/api/easel-inference", () => {});
  await sendPrompt(page, "wait");
  await page.getByText("working").waitFor();
  const moving = () => page.evaluate(() => document.getAnimations().length);
  assert.equal(await moving(), 1);
  await page.emulateMedia({ reducedMotion: "reduce" });
  assert.equal(await moving(), 0);
});
