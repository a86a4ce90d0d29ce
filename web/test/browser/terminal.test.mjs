import assert from "node:assert/strict";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { say, write } from "../support/model.mjs";
import { clientId, startProvider } from "../support/provider.mjs";
import { cleanEnv } from "../support/scratch.mjs";
import { freePort, startServer } from "../support/server.mjs";
import { button, newProfile, showsColour, solid, useRig } from "../support/studio.mjs";
import { launchTerminal, noTerminal } from "../support/terminal.mjs";

const callbackPort = await freePort();
const callback = `http://localhost:${callbackPort}/callback`;
const rig = useRig({ args: ["--redirect-uri", callback] });

function computerFor(site) {
  const env = cleanEnv({
    AESEL_SITE: site,
    AESEL_CALLBACK_PORT: String(callbackPort),
    AESEL_NO_KEYCHAIN: "1",
    AESEL_NO_BROWSER: "1",
  });
  return { env, cwd: env.HOME };
}

test("sign in, accept, prompt, watch, publish and delete the transcript", { skip: noTerminal }, async (t) => {
  const { url } = rig.server;
  const computer = computerFor(url);
  const file = join(computer.cwd, "sea.mjs");
  const headers = { authorization: `Bearer ${await rig.server.admin("token", "ana")}` };
  const transcripts = async () =>
    (await (await fetch(`${url}/api/easel-transcripts?scope=mine`, { headers })).json()).threads;
  const { shows, press, exited } = launchTerminal(t, "--piece sea.mjs", computer);

  await shows(/Sign in to/);
  press("\r");
  const page = await (await newProfile(t, rig)).newPage();
  await page.goto(await shows(/http:\/\/localhost:\d+\/\w{10}/));
  await page.getByRole("textbox").fill(await rig.server.admin("link", "ana"));
  await page.keyboard.press("Enter");
  await page.getByText("go back to the terminal").waitFor();
  await shows(/Upload transcripts\?.*▸ n/s);
  press("y");
  await shows(/Each change goes public as @ana\/sea/);

  await page.goto(`${url}/@ana/sea`);
  await page.evaluate(() => {
    window.neverReloaded = true;
  });
  rig.model.reply(say("A **blue** sea."), write(solid(10, 20, 200), "Blue"));
  press("a blue sea\r");
  await shows(/A blue sea\..*r1 Blue.*Done\..*· [\d,]+ braincells/s);
  await showsColour(page, [10, 20, 200]);
  assert.equal(await readFile(file, "utf8"), solid(10, 20, 200));

  await writeFile(`${file}~`, solid(200, 20, 10));
  await rename(`${file}~`, file);
  await showsColour(page, [200, 20, 10]);
  assert.equal(await page.evaluate(() => window.neverReloaded), true);

  press("/publish\r");
  await shows(/Published revision 2/);
  assert.equal(await (await fetch(`${url}/media/@ana/piece/sea.mjs`)).text(), solid(200, 20, 10));

  press("/transcript show\r");
  await shows(/user: a blue sea/);
  assert.equal((await transcripts()).length, 1);
  press("/transcript delete\r");
  await shows(/The transcript is deleted/);
  press("/logout\r");
  await shows(/Signed out/);
  press("/quit\r");
  assert.equal(await exited, 0);
  assert.deepEqual(await transcripts(), []);
});

for (const audience of [undefined, "https://api.example/"]) {
  test(`login at an outside provider, with the audience ${audience}`, { skip: noTerminal }, async (t) => {
    const provider = await startProvider({ audience, redirects: [callback] });
    const named = audience ? ["--audience", audience] : [];
    const server = await startServer({ args: ["--issuer", provider.url, "--client-id", clientId, ...named] });
    t.after(() => Promise.all([server.stop(), provider.stop()]));
    provider.serve(server.url);
    const computer = computerFor(server.url);

    const login = launchTerminal(t, "login", computer);
    const page = await (await newProfile(t, rig)).newPage();
    await page.goto(await login.shows(/http\S+state=\w{26}/));
    await page.getByLabel("Email").fill("ada@example.org");
    await button(page, "Continue").click();
    await login.shows(/Pick a handle/);
    login.press("not one\r");
    await login.shows(/A handle is letters/);
    login.press("ada\r");
    await login.shows(/Signed in to .* as @ada/);
    assert.equal(await login.exited, 0);

    await launchTerminal(t, "logout", computer).shows(/Signed out/);
    assert.equal(provider.revoked, 1);
  });
}
