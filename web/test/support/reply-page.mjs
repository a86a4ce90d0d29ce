// Opens a blank page that has the real core as `session`, and `applyPatches`.
import { once } from "node:events";
import { createServer } from "node:http";
import { bundle, nameCompanions } from "../../build/bundle.ts";
import { buildCore } from "../../build/core.ts";
import { webDir } from "../../build/output.ts";
import { launchBrowser } from "./browser.mjs";

const entry = `
  import { createSession } from "./src/core/create.ts";
  import { applyPatches } from "./src/reply/patch.ts";
  window.applyPatches = applyPatches;
  window.session = await createSession({ site: location.origin, token: "" });`;

export async function openReplyPage() {
  const companions = nameCompanions(buildCore(), "");
  const { outputFiles } = await bundle(companions, { stdin: { contents: entry, resolveDir: webDir } });
  const files = {
    "/": ["text/html", '<!doctype html><title>Reply</title><script type="module" src="/page.js"></script>'],
    "/page.js": ["text/javascript", outputFiles[0].text],
    [`/${companions.coreName}`]: ["application/wasm", companions.core.wasm],
  };
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const [type, body] = files[url] ?? ["text/plain", ""];
    response.writeHead(files[url] ? 200 : 404, { "content-type": type }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  server.unref();

  const browser = await launchBrowser();
  const close = async () => {
    await browser.close();
    server.close();
  };
  try {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    await page.waitForFunction(() => window.session, null, { timeout: 120_000 });
    return { page, requests, close };
  } catch (error) {
    await close();
    throw error;
  }
}
