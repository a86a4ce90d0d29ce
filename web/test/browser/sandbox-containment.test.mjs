import assert from "node:assert/strict";
import { test } from "node:test";
import { eventOf, kinds, logged, run, shown, useSandbox } from "../support/sandbox.mjs";
import { forger, networkProbe, patchers } from "../support/sandbox-pieces.mjs";
import { solid } from "../support/studio.mjs";

const rig = useSandbox();

test("a piece reaches neither the network nor the page's storage, with no policy header", async (t) => {
  const page = await rig.open(t);
  assert.equal((await run(page, networkProbe(rig.site.url))).kind, "painted");
  assert.equal(await logged(page, "^reached"), "reached []");
  const imported = await run(page, `import "${rig.site.url}/static";\n${solid(1, 1, 1)}`);
  assert.equal(imported.kind, "failed");
  assert.match(imported.event.message, /cannot import/);
  assert.deepEqual(rig.site.strays, []);
});

test("the frame runs nothing for a page that leaves out the sandbox", async (t) => {
  const page = await rig.open(t);
  const answers = await page.evaluate(async () => {
    const heard = [];
    const ping = async (sandbox) => {
      const iframe = Object.assign(document.createElement("iframe"), { src: "/frame.html" }, sandbox);
      await new Promise((onload) => document.body.append(Object.assign(iframe, { onload })));
      const { port1, port2 } = new MessageChannel();
      iframe.contentWindow.postMessage("aesel-preview", "*", [port2]);
      port1.postMessage({ type: "ping" });
      const answer = new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
      return { answered: answer.then(() => heard.push(sandbox ? "sandboxed" : "bare")) };
    };
    await ping();
    await (await ping({ sandbox: "allow-scripts" })).answered;
    return heard;
  });
  assert.deepEqual(answers, ["sandboxed"]);
});

test("nothing that a piece posts or patches certifies it, or hides its failure", async (t) => {
  const page = await rig.open(t);
  await run(page, forger);
  assert.equal(await logged(page, "^ports"), "ports 0");
  assert.deepEqual(
    (await kinds(page)).filter((kind) => kind !== "console"),
    ["loading", "loaded", "failed"],
  );
  assert.equal(await shown(page), null);

  for (const source of patchers) {
    await run(page, source);
    assert.equal((await eventOf(page, "failed stalled")).kind, "failed", source);
  }
});

test("an endless loop is stopped wherever it is, and the page stays responsive", async (t) => {
  const loops = [
    "console.log('before'); for (;;);",
    "function boot() { console.log('before'); for (;;); }",
    "function paint({ paintCount }) { if (paintCount === 3) { console.log('before'); for (;;); } }",
  ];
  const page = await rig.open(t);
  for (const source of loops) {
    await page.evaluate((text) => load(text), source);
    await logged(page, "before");
    await shown(page);
    assert.ok(!(await kinds(page)).includes("stalled"), "the page and the frame answer during the loop");
    assert.match((await eventOf(page, "stalled")).event.message, /endless loop/);
  }
  assert.equal((await run(page, solid(1, 2, 3))).kind, "painted");
});

test("a slow boot is not a stall, and a stuck piece does not hold up the next", async (t) => {
  const page = await rig.open(t);
  const slow = "function boot() { for (const end = Date.now() + 2500; Date.now() < end; ); }";
  assert.equal((await run(page, `${slow}\nfunction paint() {}`)).kind, "painted");
  await run(page, "function paint({ store }) {}\nfunction sim() { console.log('stuck'); for (;;); }");
  await logged(page, "stuck");
  assert.equal((await run(page, "function paint({ store }) {}")).kind, "painted");
});

test("a flood or an outsize request stops the piece with a message", async (t) => {
  const page = await rig.open(t);
  const floods = [
    ["function paint() { for (;;) console.log('again'); }", /flooded the console/],
    ["function paint({ plot }) { for (;;) plot(1, 1); }", /Too many drawing calls/],
    ["function boot({ resolution }) { resolution(100000); }", /too large/],
    ["function boot({ store }) { store.a = 'x'.repeat(3e6); store.persist('a'); }", /store holds at most/],
    [
      "function boot({ store }) { JSON.stringify = () => new ArrayBuffer(3e6); store.persist('a'); }",
      /store holds at most/,
    ],
  ];
  for (const [source, message] of floods) {
    const { kind, event } = await run(page, source);
    assert.equal(kind, "failed", source);
    assert.match(event.message, message);
  }
});

test("a piece cannot flood the page with errors", async (t) => {
  const page = await rig.open(t);
  await run(
    page,
    `Set.prototype.add = () => {};
function sim({ simCount }) {
  if (simCount !== 1n) return;
  for (let i = 0; i < 500; i++) reportError(i);
  console.log("thrown");
}`,
  );
  await logged(page, "thrown");
  const errors = await page.evaluate(() => current().filter(({ event }) => event?.level === "error").length);
  assert.equal(errors, 20);
});

test("a piece that logs, posts and plays on every frame runs on, and is heard in batches", async (t) => {
  const page = await rig.open(t);
  await run(
    page,
    `function paint({ paintCount, sound }) {
  for (let i = 0; i < 50; i++) postMessage(sound.synth({ tone: 200 + i }).id);
  console.log("frame", paintCount);
}`,
  );
  await logged(page, "^frame 60$");
  const frames = await page.evaluate(() => current().flatMap(({ event }) => event?.message ?? []));
  assert.deepEqual(
    frames.slice(0, 61),
    Array.from({ length: 61 }, (_, count) => `frame ${count}`),
  );
});

test("a frame that does not load is reported, and the next load tries again", async (t) => {
  const page = await rig.open(t);
  await page.clock.install();
  await page.route("**/frame.html", (route) => route.abort(), { times: 1 });
  await page.reload();
  await page.evaluate((source) => load(source), solid(1, 2, 3));
  await page.clock.runFor(15_000);
  assert.match((await eventOf(page, "stalled")).event.message, /could not be loaded/);
  assert.equal(await shown(page), null);
  assert.equal((await run(page, solid(1, 2, 3))).kind, "painted");
});
