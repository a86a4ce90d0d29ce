// Opens the real studio in a real browser, against a real server and a scripted model.
import { readFile } from "node:fs/promises";
import { after, before } from "node:test";
import { PNG } from "pngjs";
import { launchBrowser } from "./browser.mjs";
import { startModel } from "./model.mjs";
import { startServer } from "./server.mjs";

const patienceMs = 60_000;
let accounts = 0;

/** A piece that fills the screen with one colour. */
export const solid = (red, green, blue) =>
  `export function paint({ wipe }) {\n  wipe(${red}, ${green}, ${blue});\n}\n`;

/** Starts a model, a server and a browser for one test file, and stops them after it. */
export function useRig({ args = [], env, scripted = false } = {}) {
  const rig = {};
  before(async () => {
    rig.model = await startModel();
    const upstream = scripted ? [] : ["--upstream", rig.model.url];
    [rig.server, rig.browser] = await Promise.all([
      startServer({ args: [...upstream, ...args], env }),
      launchBrowser(),
    ]);
  });
  after(async () => {
    await rig.browser?.close();
    rig.model?.stop();
    await rig.server?.stop();
  });
  return rig;
}

/** A browser profile of its own, closed when the test `t` ends. */
export async function newProfile(t, { browser }, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1200, height: 800 }, ...options });
  context.setDefaultTimeout(patienceMs);
  t.after(() => context.close());
  return context;
}

/** Waits until `check(state, argument)`, which runs in the page, is true. Survives navigation. */
export async function until(page, check, argument) {
  const deadline = Date.now() + patienceMs;
  const expression = `window.aesel && (${check})(window.aesel.state(), ${JSON.stringify(argument)})`;
  while (!(await page.evaluate(expression).catch(() => false))) {
    if (Date.now() > deadline)
      throw new Error(`never true: ${check}\n${JSON.stringify(await stateOf(page))}`);
    await page.waitForTimeout(50);
  }
}

export const stateOf = (page) => page.evaluate(() => window.aesel.state());

/** Waits for an open notebook, drawn. */
export async function studioReady(page) {
  await until(page, (state) => state.account === "ready");
  await page.locator(".notebook-button:enabled").waitFor();
}

/** Waits until no turn runs and the current revision has painted. */
export const settled = (page) =>
  until(
    page,
    ({ busy, notebook, preview }) =>
      !busy && preview.status === "rendered" && preview.revision === notebook.revision,
  );

/**
 * Signs in by one-time link and resolves to the page. By default the account and the browser profile
 * are both new; other options go to Playwright's `newContext`.
 */
export async function openStudio(t, rig, { handle = `artist${++accounts}`, context, ...options } = {}) {
  const page = await (context ?? (await newProfile(t, rig, options))).newPage();
  await page.goto(await rig.server.admin("link", handle));
  await studioReady(page);
  return page;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const composer = (page) => page.getByRole("textbox", { name: "Prompt" });

/** Types a prompt and presses Enter. Resolves once the turn has begun. */
export async function sendPrompt(page, text) {
  const { turns } = (await stateOf(page)).notebook;
  await button(page, "Send").waitFor();
  await composer(page).fill(text);
  await composer(page).press("Enter");
  await until(page, ({ notebook }, before) => notebook.turns > before, turns);
}

/** The red, green and blue in the middle of a PNG. */
export function middlePixel(bytes) {
  const { width, height, data } = PNG.sync.read(bytes);
  const at = ((height >> 1) * width + (width >> 1)) * 4;
  return [...data.subarray(at, at + 3)];
}

/** Waits until the middle of a page, or of a locator, has this colour on screen. */
export async function showsColour(target, colour) {
  const deadline = Date.now() + patienceMs;
  for (let seen; String(seen) !== String(colour); seen = middlePixel(await target.screenshot())) {
    if (Date.now() > deadline) throw new Error(`the screen shows ${seen}, not ${colour}`);
  }
}

/** Clicks a control that saves a file, and resolves to the file. */
export async function download(control) {
  const [file] = await Promise.all([control.page().waitForEvent("download"), control.click()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Makes a revision without the model, and waits for the preview's verdict on it. */
export async function runSource(page, source) {
  await page.evaluate((text) => window.aesel.editSource(text), source);
  await until(page, ({ preview }) => preview.status !== "loading");
}

/** A promise for a test to resolve: among a reply's `parts`, it holds the stream open. */
export function pause() {
  let resume;
  const promise = new Promise((resolve) => {
    resume = resolve;
  });
  return Object.assign(promise, { resume });
}

/** Overrides fields of the server's real answers, for states that it cannot be brought into. */
export const amendJSON = (scope, pattern, fields) =>
  scope.route(pattern, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, json: { ...(await response.json()), ...fields } });
  });
