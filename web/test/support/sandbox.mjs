// Serves the preview alone, with no server and no core, on a page that records its events.
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before } from "node:test";
import { build } from "esbuild";
import { buildFrame } from "../../build/frame.ts";
import { webDir } from "../../build/output.ts";
import { launchBrowser } from "./browser.mjs";

const pageHTML = `<!doctype html><title>Preview</title><body style="margin:0">
<div id="stage" style="width:200px;height:120px"></div><input id="after">
<script type="module" src="/page.js"></script>`;

const assetsModule = {
  name: "assets",
  setup(bundler) {
    bundler.onResolve({ filter: /^aesel:assets$/ }, ({ path }) => ({ path, namespace: "assets" }));
    bundler.onLoad({ filter: /./, namespace: "assets" }, () => ({
      contents: `export const frameURL = new URL("/frame.html", import.meta.url);`,
    }));
  },
};

/** The frame is sent with no policy header. `strays` lists the requests for anything else. */
export async function serveSandbox() {
  const { outputFiles } = await build({
    absWorkingDir: webDir,
    entryPoints: ["test/support/sandbox-page.mjs"],
    bundle: true,
    format: "esm",
    plugins: [assetsModule],
    write: false,
  });
  const files = {
    "/": ["text/html", pageHTML],
    "/page.js": ["text/javascript", outputFiles[0].text],
    "/frame.html": ["text/html", await buildFrame()],
    "/favicon.ico": ["image/x-icon", ""],
  };
  const strays = [];
  const server = createServer(({ url }, response) => {
    if (!files[url]) strays.push(url);
    const [type, body] = files[url] ?? ["text/javascript", ""];
    response.writeHead(200, { "content-type": type, "access-control-allow-origin": "*" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    strays,
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}

/** Starts the site and Chromium for one test file. `open(t)` gives a page in a profile of its own. */
export function useSandbox() {
  const rig = {
    async open(t, options) {
      const context = await rig.browser.newContext(options);
      t.after(() => context.close());
      const page = await context.newPage();
      await page.goto(rig.site.url);
      return page;
    },
  };
  before(async () => {
    [rig.site, rig.browser] = await Promise.all([serveSandbox(), launchBrowser()]);
  });
  after(async () => {
    await rig.browser?.close();
    rig.site?.stop();
  });
  return rig;
}

/** Loads a piece, and resolves to the event with which it first paints, fails or stalls. */
export const run = (page, source, storeKey) =>
  page.evaluate((given) => window.run(...given), [source, storeKey ?? "notebook"]);

/** Resolves to the current load's first event of that kind, whose message, if asked, matches. */
export const eventOf = (page, kind, pattern = "") =>
  page.evaluate((given) => window.eventOf(...given), [kind, pattern]);

/** Resolves to the text of the first log that matches. */
export const logged = async (page, pattern) => (await eventOf(page, "console", pattern)).event.message;

export const kinds = (page) => page.evaluate(() => window.current().map(({ kind }) => kind));

/** The frame on show: its identity and size, and its first pixel. */
export const shown = (page) => page.evaluate(() => window.shown());
