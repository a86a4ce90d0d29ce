// The server as an operator meets it: flags, refusals, admin commands and shutdown.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startModel } from "../support/model.mjs";
import { cleanEnv, scratchDir } from "../support/scratch.mjs";
import { binary, freePort, startServer } from "../support/server.mjs";

const run = (args, env) =>
  new Promise((done) => {
    execFile(binary, args, { env: cleanEnv(env), timeout: 60_000 }, (error, stdout, stderr) =>
      done({ status: error?.code ?? 0, stdout, stderr }),
    );
  });

async function started(t, options) {
  const server = await startServer(options);
  t.after(() => server.stop("SIGKILL"));
  return server;
}

const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

test("each mistake gets one line that names it", async (t) => {
  const server = await started(t);
  const file = join(scratchDir(), "file");
  writeFileSync(file, "");
  const serve = ["serve", "--addr", "127.0.0.1:0"];
  for (const [args, cause, env] of [
    [[...serve, "--max-rate", "fast"], /--max-rate/],
    [[...serve, "--colour"], /unknown flag --colour/],
    [["serve", "--addr", "8771"], /--addr "8771" must be HOST:PORT/],
    [["serve", "--addr", new URL(server.url).host], /already in use.*--addr/],
    [[...serve, "--data", join(file, "below")], /cannot write to the data directory/],
    [[...serve, "--tariff", join(file, "none.json")], /none\.json/],
    [serve, /--public-url.*use https/, { AESEL_PUBLIC_URL: "http://studio.example" }],
    [serve, /STRIPE_WEBHOOK_SECRET/, { STRIPE_SECRET_KEY: "sk_test_x" }],
    [["admin", "audit", "--data", scratchDir()], /no database/],
    [["admin", "token", "no spaces", "--data", server.data], /cannot be a handle/],
    [["admin", "grant", "nobody", "5", "--data", server.data], /no account has the handle "nobody"/],
  ]) {
    const { status, stdout, stderr } = await run(args, env);
    assert.ok(status > 0, args.join(" "));
    assert.equal(stdout, "");
    assert.match(stderr, /^aesel: .*\n$/);
    assert.match(stderr, cause);
  }
});

test("--link prints the real address, and data goes to the user's directory", async (t) => {
  const env = cleanEnv({ AESEL_ADDR: "localhost:0", XDG_DATA_HOME: scratchDir() });
  const child = spawn(binary, ["serve", "--link"], { env, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => child.kill("SIGKILL"));
  const printed = new URL(String(await once(child.stdout, "data")).match(/http\S+/)[0]);
  const { stdout } = await run(["admin", "link"], env);
  assert.match(stdout, new RegExp(`^${printed.origin}/link\\S+\n$`));
  assert.ok((await fetch(printed, { redirect: "manual" })).headers.has("set-cookie"));
  assert.ok(existsSync(join(env.XDG_DATA_HOME, "aesel/aesel.db")));
});

test("a backup of a running server restores with its accounts, money and sign-ins", async (t) => {
  const server = await started(t);
  const token = await server.admin("token", "ada");
  assert.equal(await server.admin("grant", "@ADA", "1200"), "1200");
  const restored = join(scratchDir(), "data");
  mkdirSync(restored);
  await server.admin("backup", join(restored, "aesel.db"));
  await server.admin("suspend", "ada");
  assert.equal((await fetch(`${server.url}/api/account`, bearer(token))).status, 403);
  await server.admin("unsuspend", "ada");
  assert.equal((await fetch(`${server.url}/api/account`, bearer(token))).status, 200);

  assert.equal((await run(["admin", "audit", "--data", restored])).status, 0);
  const copy = await started(t, { args: ["--data", restored] });
  const credits = await (await fetch(`${copy.url}/api/easel-credits`, bearer(token))).json();
  assert.equal(credits.purchased, 1200);
});

test("metrics have a listener of their own", async (t) => {
  const address = `127.0.0.1:${await freePort()}`;
  const server = await started(t, { args: ["--metrics-addr", address] });
  assert.match(await (await fetch(`http://${address}/metrics`)).text(), /route="GET \/api\/health"/);
  assert.equal((await fetch(`${server.url}/metrics`)).status, 404);
});

for (const [outcome, grace] of [
  ["finishes", "1m"],
  ["is cut when the grace is up", "100ms"],
]) {
  test(`at shutdown an open stream ${outcome}, and no hold is left`, async (t) => {
    const model = await startModel();
    t.after(() => model.stop());
    const server = await started(t, { args: ["--upstream", model.url, "--grace", grace] });
    let finish;
    model.reply({ parts: ["Hello", new Promise((resolve) => (finish = resolve)), " again"] });
    const response = await fetch(`${server.url}/api/easel-inference`, {
      method: "POST",
      body: JSON.stringify({ messages: [{ role: "user", content: "Hello" }] }),
      ...bearer(await server.admin("token", "ada")),
    });

    const stopped = server.stop();
    while (await fetch(`${server.url}/api/health`).catch(() => null)) await sleep(25);
    if (outcome === "finishes") finish();
    assert.match(await response.text(), outcome === "finishes" ? /again.*message_stop/s : /event: error/);
    await stopped;
    assert.match(await server.admin("audit"), /open holds 0/);
  });
}
