// Counts the bytes that Chromium receives from the real server, through a counting proxy, since a
// browser's own request hooks turn its cache off. On the first visit the proxy holds back everything but
// the page and what it names outright (script, styles, fonts) until a key press has reached the composer.
import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { launchBrowser } from "../../test/support/browser.mjs";
import { startServer } from "../../test/support/server.mjs";
import { composer, pause, settled } from "../../test/support/studio.mjs";

export const title = "6. Download, brotli";

const kilobytes = (bytes) => `${(bytes / 1000).toFixed(1)} KB`;
const total = (answers) => answers.reduce((sum, { bytes }) => sum + bytes, 0);
const assetsIn = (answers) => answers.filter(({ path }) => path.startsWith("/assets/"));

async function startProxy() {
  const proxy = { answers: [], mustWait: () => undefined };
  proxy.listener = createServer(async (request, response) => {
    await proxy.mustWait(request.url);
    const { method, headers, url: path } = request;
    const onward = forward(proxy.target + path, { method, headers }, (answer) => {
      const counted = { path, bytes: 0 };
      proxy.answers.push(counted);
      answer.on("data", (chunk) => {
        counted.bytes += chunk.length;
      });
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    });
    request.pipe(onward.on("error", () => response.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy.listener, "listening");
  return Object.assign(proxy, { url: `http://127.0.0.1:${proxy.listener.address().port}` });
}

async function visitTwice(page, server, proxy) {
  const html = await (await fetch(server.url)).text();
  const typed = pause();
  proxy.mustWait = (path) =>
    path === "/" || path.endsWith(".woff2") || html.includes(path.slice(1)) ? null : typed;
  await page.goto(proxy.url, { waitUntil: "commit" });
  await composer(page).pressSequentially("a");
  if ((await composer(page).inputValue()) !== "a") throw new Error("the composer took no typing");
  await page.evaluate(() => document.fonts.ready);
  const beforeTyping = [...proxy.answers];
  typed.resume();

  await page.getByText("aesel admin link").waitFor();
  await page.goto((await server.admin("link", "bench")).replace(server.url, proxy.url));
  await settled(page);
  const firstVisit = proxy.answers.splice(0);

  await page.goto("about:blank");
  await page.goto(proxy.url);
  await settled(page);
  return { beforeTyping, firstVisit, returnVisit: proxy.answers };
}

export async function run() {
  const proxy = await startProxy();
  const server = await startServer({ args: ["--public-url", proxy.url] });
  proxy.target = server.url;
  const browser = await launchBrowser();
  try {
    const { beforeTyping, firstVisit, returnVisit } = await visitTwice(
      await browser.newPage(),
      server,
      proxy,
    );
    const core = firstVisit.find(({ path }) => path.endsWith(".wasm")).bytes;
    const fonts = beforeTyping.filter(({ path }) => path.endsWith(".woff2"));
    const fetchedAgain = assetsIn(returnVisit);
    return [
      { measure: "The core", ours: kilobytes(core), goal: "at most 1,600 KB", met: core <= 1_600_000 },
      {
        measure: "Before the composer takes typing",
        ours: `${kilobytes(total(beforeTyping))}, of which fonts ${kilobytes(total(fonts))}`,
        goal: "at most 60 KB",
        met: total(beforeTyping) <= 60_000,
      },
      { measure: "All assets of a first visit", ours: kilobytes(total(assetsIn(firstVisit))) },
      {
        measure: "Assets fetched on a return visit",
        ours: [fetchedAgain.length, ...fetchedAgain.map(({ path }) => path)].join(" "),
        goal: "none",
        met: fetchedAgain.length === 0,
      },
    ];
  } finally {
    await browser.close();
    proxy.listener.closeAllConnections();
    proxy.listener.close();
    await server.stop();
  }
}
