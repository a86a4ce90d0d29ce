// Method: the studio runs 20 turns in Chromium against a scripted model, which writes a piece and then
// changes one line a turn; the figure is the bytes of every request that reached the model. Beside it are
// the requests of a client that has the same guide, tools, prompts and replies, rewrites the whole file
// each turn and resends all history. That client is built here, and is told nothing of the preview.
import { launchBrowser } from "../../test/support/browser.mjs";
import { edit, say, startModel, write } from "../../test/support/model.mjs";
import { startServer } from "../../test/support/server.mjs";
import { studioReady } from "../../test/support/studio.mjs";

export const title = "8. Bytes sent over a 20-turn conversation";

const turns = 20;
const promptOf = (turn) => `Make it a little faster again, and keep the colours as they are (${turn}).`;
const before = "I will change the pace and leave the rest alone.";
const afterwards = "It now moves a little faster. The colours and the layout are as they were.";
const sizeOf = (requests) => requests.reduce((sum, body) => sum + Buffer.byteLength(JSON.stringify(body)), 0);

function sourcesFrom(example, copies) {
  const filler = example.replace(/^/gm, "// ").replace("const speed = 1;", "");
  const first = example + filler.repeat(copies - 1);
  return Array.from({ length: turns }, (_, turn) =>
    first.replace("const speed = 1;", `const speed = ${turn + 1};`),
  );
}

function resendingEverything({ messages: _, ...constant }, sources) {
  const history = [];
  const requests = [];
  const add = (role, ...content) => history.push({ role, content });
  const text = (words) => ({ type: "text", text: words });
  for (const [turn, source] of sources.entries()) {
    const id = `toolu_${turn}`;
    add("user", text(promptOf(turn)));
    requests.push({ ...constant, messages: [...history] });
    add("assistant", text(before), { type: "tool_use", id, name: "write_piece", input: { source } });
    add("user", { type: "tool_result", tool_use_id: id, content: "Saved." });
    requests.push({ ...constant, messages: [...history] });
    add("assistant", text(afterwards));
  }
  return requests;
}

async function converse(page, model, { sources, rewrite, images }) {
  model.requests.length = 0;
  await page.evaluate(async (sighted) => {
    await aesel.newPiece();
    await aesel.setAutoPublish(false);
    await aesel.setModel(aesel.state().server.models.find((each) => each.images === sighted).id);
  }, images);
  for (const [turn, source] of sources.entries()) {
    const change =
      turn === 0 || rewrite ? write(source) : edit(`const speed = ${turn};`, `const speed = ${turn + 1};`);
    model.reply(say(before), change);
    model.reply(say(afterwards));
    await page.evaluate((text) => aesel.ask(text), promptOf(turn));
  }
  if ((await page.evaluate(() => aesel.state().notebook.source)) !== sources.at(-1))
    throw new Error("a turn was lost");
  return [sizeOf(model.requests), sizeOf(resendingEverything(model.requests[0], sources))];
}

export async function run() {
  const model = await startModel();
  const server = await startServer({ args: ["--upstream", model.url, "--free-daily", "100000000"] });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(await server.admin("link", "bench"));
    await studioReady(page);
    const example = await page.evaluate(async () => {
      await aesel.newPiece(aesel.starters()[0].name);
      return aesel.state().notebook.source;
    });
    const results = [];
    for (const { how, copies, rewrite = false, images = false } of [
      { how: "edits", copies: 1 },
      { how: "edits", copies: 10 },
      { how: "the model rewrites it all", copies: 1, rewrite: true },
      { how: "edits, and a frame each turn", copies: 1, images: true },
    ]) {
      const sources = sourcesFrom(example, copies);
      const [ours, peer] = await converse(page, model, { sources, rewrite, images });
      const kilobytes = (bytes) => `${Math.round(bytes / 1000)} KB`;
      results.push({
        measure: `${(sources[0].length / 1000).toFixed(1)} KB piece, ${how}`,
        ours: kilobytes(ours),
        peer: kilobytes(peer),
        ratio: `${(peer / ours).toFixed(1)}× fewer`,
        ...(rewrite || images ? {} : { goal: "3×", met: peer / ours >= 3 }),
      });
    }
    return results;
  } finally {
    await browser.close();
    await server.stop();
    model.stop();
  }
}
