import assert from "node:assert/strict";
import { test } from "node:test";
import {
  amendJSON,
  button,
  download,
  newProfile,
  openStudio,
  runSource,
  sendPrompt,
  settled,
  solid,
  stateOf,
  studioReady,
  until,
  useRig,
} from "../support/studio.mjs";

const rig = useRig({ args: ["--max-rate", "1000"] });

const number = (text) => Number(text.replace(/\D/g, ""));
const openBalance = (page) => button(page.getByRole("banner"), /braincells/).click();

test("a turn's cost, the balance, the statement, its chart and its CSV agree", async (t) => {
  const page = await openStudio(t, rig);
  await page
    .getByRole("combobox", { name: "Model" })
    .selectOption({ label: "kimi-k3 · $3.00 in, $15.00 out" });
  await sendPrompt(page, "hello");
  await settled(page);
  assert.equal(rig.model.requests.at(-1).model, "moonshotai/kimi-k3");
  // 1,000 tokens in and 200 out cost $0.006, and a dollar is 400,000 braincells.
  await page.getByRole("log").getByText("2,400 braincells").waitFor();
  await button(page, /^197,600/).click();

  const charge = page.getByRole("row").filter({ hasText: "charge" });
  assert.match(await charge.innerText(), /2,400\s+kimi-k3\s+1,000 \/ 200/);
  const today = page.getByRole("list", { name: "Charges by day" }).getByRole("listitem").last();
  assert.match(await today.textContent(), /2,400 free, 0 purchased/);
  assert.match(String((await download(button(page, "Download CSV"))).bytes), /charge.*2400/);
  assert.equal(await button(page, /^Buy/).count(), 0);
});

test("the statement pages through every entry, both ways", async (t) => {
  const page = await openStudio(t, rig);
  await page.evaluate(async () => {
    while (!(await aesel.statement()).next) await aesel.ask("again");
  });
  const { entries, next } = await page.evaluate(() => aesel.statement());
  const older = await page.evaluate((before) => aesel.statement(before), next);
  await openBalance(page);
  const rows = page.locator(".ledger tbody tr");
  await button(page, "Older").click();
  await rows.nth(entries.length - 1).waitFor({ state: "detached" });
  assert.equal(await rows.count(), older.entries.length);
  await button(page, "Newer").click();
  await rows.nth(entries.length - 1).waitFor();
});

test("a turn budget that is too small stops the turn and leads back to the budget", async (t) => {
  const page = await openStudio(t, rig);
  await openBalance(page);
  await page.getByRole("spinbutton", { name: "Turn budget" }).fill("5");
  await button(page, "Set budget").click();
  await page.getByText("at most 5 braincells").waitFor();
  await page.keyboard.press("Escape");
  await sendPrompt(page, "too dear");
  await button(page, "Balance and budget").click();
  assert.equal(number(await page.locator(".figure").first().textContent()), 200_000);
});

test("an offer can be bought", async (t) => {
  const context = await newProfile(t, rig);
  const offer = {
    id: "braincells-1m-v1",
    amount: 500,
    currency: "USD",
    credits: 1_000_000,
    unit: "braincells",
  };
  await amendJSON(context, "**/api/easel-credits", { offer });
  const url = `${rig.server.url}/api/health?checkout`;
  await context.route("**/api/easel-checkout", (route) =>
    route.fulfill({ json: { url, sessionId: "cs_1" } }),
  );
  const page = await openStudio(t, rig, { context });
  await openBalance(page);
  await button(page, "Buy 1,000,000 for $5.00").click();
  await page.waitForURL(url);
});

test("a person can export, then delete, what the server holds", async (t) => {
  const page = await openStudio(t, rig, { handle: "leaver" });
  await runSource(page, solid(8, 8, 8));
  await page.getByText("r1 is live").waitFor();
  const { url } = (await stateOf(page)).publication;
  await button(page, "@leaver").click();
  await page.getByText("The browser uploads no transcript").waitFor();
  await page.getByText("through the server to the model’s provider").waitFor();
  assert.match(String((await download(button(page, "Export my data"))).bytes), /wipe\(8, 8, 8\)/);

  await button(page, "Delete my data…").click();
  assert.equal(await button(page, "Delete for good").isDisabled(), true);
  await page.getByRole("textbox", { name: /to confirm/ }).fill("leaver");
  await button(page, "Delete my data…").click();
  await button(page, "Delete my data…").click();
  assert.equal(await button(page, "Delete for good").isDisabled(), true);
  await page.getByRole("textbox", { name: /to confirm/ }).fill("leaver");
  // Notebooks are filed under the account, which can never be opened again.
  const notebooks = await download(button(page, "Delete for good"));
  assert.match(String(notebooks.bytes), /wipe\(8, 8, 8\)/);
  await page.getByText("aesel admin link").waitFor();
  assert.equal((await fetch(url)).status, 404);
});

test("what the server lacks is not offered", async (t) => {
  const context = await newProfile(t, rig);
  const page = await openStudio(t, rig, { context, handle: "plain" });
  await amendJSON(context, "**/api/config", { features: [] });
  await page.reload();
  await studioReady(page);
  await openBalance(page);
  await page.getByText("Free today").waitFor();
  assert.doesNotMatch(await page.getByRole("dialog").innerText(), /Statement|budget/);
  await page.keyboard.press("Escape");
  await button(page, "@plain").click();
  assert.doesNotMatch(await page.getByRole("dialog").innerText(), /my data|Public pieces/);
});

test("an outage is not a sign-out: Try again opens the notebook", async (t) => {
  const page = await openStudio(t, rig);
  const { id } = (await stateOf(page)).notebook;
  await page.route("**/api/**", (route) => route.abort());
  await page.reload();
  await page.getByRole("heading", { name: "The server is not answering" }).waitFor();
  await page.unrouteAll();
  await button(page, "Try again").click();
  await until(page, ({ notebook }, before) => notebook?.id === before, id);
});

test("a person who is shut out is told so, and can sign out", async (t) => {
  const page = await openStudio(t, rig, { handle: "barred" });
  await rig.server.admin("suspend", "barred");
  await page.reload();
  await page.getByText("This account is suspended").waitFor();
  assert.equal(await page.locator(".gate h1").textContent(), "This account cannot be used here");
  await button(page, "Sign out").click();
  await button(page, "I have a link").waitFor();
});
