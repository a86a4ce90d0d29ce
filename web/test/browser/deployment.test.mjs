// The public deployment of docs/operations.md, all on loopback: nginx with TLS, two processes, an
// outside issuer, and stand-ins for the model and for Stripe.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { launchBrowser } from "../support/browser.mjs";
import { startModel, write } from "../support/model.mjs";
import { nginx, publicName, startNginx } from "../support/nginx.mjs";
import { initdb, startPostgres } from "../support/postgres.mjs";
import { clientId, startProvider } from "../support/provider.mjs";
import { scratchDir } from "../support/scratch.mjs";
import { freePort, startServer } from "../support/server.mjs";
import { storedTokens } from "../support/signin.mjs";
import { startStripe } from "../support/stripe.mjs";
import {
  button,
  newProfile,
  pause,
  sendPrompt,
  showsColour,
  solid,
  stateOf,
  studioReady,
  until,
} from "../support/studio.mjs";

/** Each gives the settings for a new database, and restores a backup over it as the manual says. */
const engines = {
  async PostgreSQL(keep) {
    const postgres = keep(await startPostgres());
    return {
      env: { AESEL_DB: postgres.url, PATH: postgres.bin + delimiter + process.env.PATH },
      async restore(file) {
        await postgres.run("dropdb", ["aesel"]);
        await postgres.run("createdb", ["aesel"]);
        await postgres.run("pg_restore", ["--no-owner", `--dbname=${postgres.url}`, file]);
      },
    };
  },
  SQLite: () => ({
    restore(file, data) {
      rmSync(data, { recursive: true });
      mkdirSync(data);
      copyFileSync(file, join(data, "aesel.db"));
    },
  }),
};

async function deploy(t, startEngine) {
  const parts = [];
  const keep = (part) => parts[parts.push(part) - 1];
  t.after(async () => {
    for (const part of parts.reverse()) await (part.close?.() ?? part.stop("SIGKILL"));
  });
  const port = await freePort();
  const site = `https://${publicName}:${port}`;
  const engine = await startEngine(keep);
  const model = keep(await startModel());
  const stripe = keep(await startStripe((webhook) => proxy.call("/api/easel-checkout", webhook)));
  const issuer = keep(await startProvider());
  issuer.serve(site);
  const env = {
    ...engine.env,
    ...stripe.env,
    AESEL_PUBLIC_URL: site,
    AESEL_ISSUER: issuer.url,
    AESEL_CLIENT_ID: clientId,
    AESEL_UPSTREAM: model.url,
  };
  const first = keep(await startServer({ env }));
  const servers = [first, keep(await startServer({ env, args: ["--data", first.data] }))];
  const proxy = keep(await startNginx(port, servers));
  const names = `MAP ${publicName} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`;
  const browser = keep(await launchBrowser([`--host-resolver-rules=${names}`]));
  const newPage = async () => (await newProfile(t, { browser }, { ignoreHTTPSErrors: true })).newPage();
  return { site, engine, model, servers, proxy, newPage };
}

for (const [name, startEngine] of Object.entries(engines)) {
  const missing = !(nginx && initdb) && process.env.CI !== "true";
  test(`a public deployment on ${name}`, { skip: missing && "it needs nginx and PostgreSQL" }, async (t) => {
    const { site, engine, model, servers, proxy, newPage } = await deploy(t, startEngine);
    const [page, viewer] = [await newPage(), await newPage()];
    const backup = join(scratchDir(), "backup");
    const signedIn = async () => ({ authorization: `Bearer ${(await storedTokens(page)).access_token}` });
    let slug;

    async function push(colour) {
      const body = JSON.stringify({ piece: slug, source: solid(...colour), codeChannel: `ada/${slug}` });
      assert.equal(
        (await proxy.call("/run", { method: "POST", headers: await signedIn(), body })).status,
        200,
      );
      await showsColour(viewer, colour);
    }

    await t.test("a person signs in at the issuer", async () => {
      await page.goto(site);
      await button(page, "Sign in").click();
      await page.getByLabel("Email").fill("ada@example.org");
      await button(page, "Continue").click();
      await until(page, ({ account }) => account === "needs-handle");
      await page.evaluate(() => window.aesel.claimHandle("ada"));
      await studioReady(page);
    });

    await t.test("a reply shows before it ends, and its piece is published", async () => {
      const rest = pause();
      model.reply({ parts: ["Mixing a green", rest, " for you."] }, write(solid(10, 200, 20)));
      await sendPrompt(page, "a green field");
      await page.getByText("Mixing a green").waitFor();
      rest.resume();
      await until(page, ({ busy, publication }) => !busy && publication?.current);
      const { publication, notebook } = await stateOf(page);
      slug = notebook.slug;
      assert.equal(publication.url, `${site}/@ada/${slug}`);
      await viewer.goto(publication.url);
      await showsColour(viewer, [10, 200, 20]);
    });

    await t.test("a viewer follows the live channel while each process restarts in turn", async () => {
      await push([200, 20, 10]);
      for (const [index, server] of servers.entries()) {
        await server.stop();
        for (const _ of servers) assert.equal((await proxy.call("/api/health")).status, 200);
        await push([10, 20, 100 + 100 * index]);
        await server.start();
      }
    });

    await t.test("a purchase is credited by the webhook", async () => {
      await page.goto((await page.evaluate(() => window.aesel.checkout())).url);
      await button(page, "Pay").click();
      await page.getByRole("link", { name: "Back to the studio" }).click();
      await until(page, ({ credits }) => credits?.purchased === 1_000_000);
    });

    await t.test("a backup taken during a reply restores", async () => {
      const rest = pause();
      model.reply({ parts: ["Thinking it over", rest] });
      await sendPrompt(page, "what now?");
      await page.getByText("Thinking it over").waitFor();
      await servers[0].admin("backup", backup);
      rest.resume();
      await until(page, ({ busy }) => !busy);
      await page.evaluate(() => window.aesel.unpublish());
      await servers[0].admin("grant", "ada", "7");

      for (const server of servers) await server.stop();
      await engine.restore(backup, servers[0].data);
      assert.match(await servers[0].admin("audit"), /balances.*open holds 1/);
      for (const server of servers) await server.start();
      assert.equal((await proxy.call(`/media/@ada/piece/${slug}.mjs`)).body, solid(10, 200, 20));
      await page.reload();
      await until(page, ({ credits }) => credits?.purchased === 1_000_000 && credits.held > 0);
      await push([200, 200, 10]);
    });

    const { access_token } = await storedTokens(page);
    for (const server of servers)
      assert.doesNotMatch(server.log(), new RegExp(`level=ERROR|${access_token}|green field`));
  });
}
