// Opens a notebook of 1,000 messages from localStorage and scrolls to its first, then does the same with
// 10,000 for its last thousand. A stall is a long task of the page's main thread: these are the longest
// tasks in Chromium's trace, by CPU time, so that other work on the machine does not count.
import { launchBrowser } from "../../test/support/browser.mjs";
import { importConversation, longTranscript } from "../../test/support/conversation.mjs";
import { startServer } from "../../test/support/server.mjs";
import { settled } from "../../test/support/studio.mjs";

export const title = "6. A long notebook in the page";

const stallMs = 100;

async function longestTaskMs(page, action) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["toplevel", "blink.user_timing"] });
  await page.evaluate(() => performance.mark("studio-thread").name);
  await action();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const { pid, tid } = traceEvents.find(({ name }) => name === "studio-thread");
  const tasks = traceEvents.filter((event) => event.pid === pid && event.tid === tid && event.tdur);
  return tasks.reduce((longest, { tdur }) => Math.max(longest, tdur), 0) / 1000;
}

const open = (page, id) =>
  page.evaluate(async (notebook) => {
    await aesel.resumeSession(notebook);
    while (!document.querySelector(".entry")) await new Promise(requestAnimationFrame);
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
  }, id);

const scrollBack = (page) =>
  page.locator(".scroller").evaluate(async (view) => {
    while (view.getElementsByClassName("entry").length < 1000) {
      view.scrollTop = 0;
      await new Promise(requestAnimationFrame);
    }
  });

async function measure(page, messages) {
  await importConversation(page, longTranscript(messages));
  const { id } = await page.evaluate(() => aesel.state().notebook);
  await page.evaluate(() => aesel.newPiece());
  await settled(page);
  await page.reload();
  await settled(page);
  const steps = { opening: () => open(page, id), scrolling: () => scrollBack(page) };
  const rows = [];
  for (const [name, step] of Object.entries(steps)) {
    const ms = await longestTaskMs(page, step);
    const goal = messages === 1000 ? { goal: `under ${stallMs} ms`, met: ms < stallMs } : {};
    rows.push({
      measure: `Longest task, ${name} ${messages} messages`,
      ours: `${ms.toFixed(0)} ms`,
      ...goal,
    });
  }
  return rows;
}

export async function run() {
  const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  try {
    const page = await browser.newPage();
    await page.goto(await server.admin("link", "bench"));
    await settled(page);
    return [...(await measure(page, 1000)), ...(await measure(page, 10_000))];
  } finally {
    await browser.close();
    await server.stop();
  }
}
