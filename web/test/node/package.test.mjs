import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { say, startModel, write } from "../support/model.mjs";
import { installPackage } from "../support/package.mjs";
import { cleanEnv, scratchDir } from "../support/scratch.mjs";
import { startServer } from "../support/server.mjs";

const piece = (grey) => `function paint({ wipe }) {\n  wipe(${grey});\n}\n`;
let project, installed, model, server, createSession;

before(async () => {
  project = installPackage();
  installed = join(project, "node_modules/aesel");
  model = await startModel();
  server = await startServer({ args: ["--upstream", model.url, "--max-rate", "100000"] });
  ({ createSession } = await import(pathToFileURL(join(installed, "node.js"))));
});
after(async () => {
  model.stop();
  await server.stop();
});

async function node(args, env = {}, timeout = 240_000) {
  const { stdout } = await promisify(execFile)(process.execPath, args, {
    cwd: project,
    env: cleanEnv({ AESEL_SITE: server.url, ...env }),
    timeout,
  });
  return stdout.trim();
}

async function open(t, handle, options = {}) {
  const session = await createSession({
    site: server.url,
    token: await server.admin("token", handle),
    ...options,
  });
  t.after(session.dispose);
  await session.ready;
  return session;
}

test("the example runs a turn, publishes, and exits", async () => {
  model.reply(say("Waves."), write(piece(1)));
  cpSync(join(installed, "examples/turn.mjs"), join(project, "turn.mjs"));
  // A request's timer, left set, would hold the process for 45 s.
  const url = await node(["turn.mjs"], { AESEL_TOKEN: await server.admin("token", "example") }, 40_000);
  const slug = url.match(/\/@example\/(\w+)$/)[1];
  assert.equal(await (await fetch(`${server.url}/media/@example/piece/${slug}.mjs`)).text(), piece(1));
  assert.match(JSON.stringify(model.requests.at(-1)), /Preview: unverified/);
});

test("sessions of two accounts run side by side, and one outlives the other", async (t) => {
  const [left, right] = await Promise.all([open(t, "left"), open(t, "right")]);
  await Promise.all([left.editSource(piece(2)), right.editSource(piece(3))]);
  assert.equal(left.state().notebook.source, piece(2));
  await left.dispose();
  await assert.rejects(left.publish(), { code: "disposed" });
  await right.publish();
  assert.match(right.state().publication.url, /\/@right\//);
  assert.deepEqual((await right.capture()).png, undefined);
});

test("an argument that is not plain data is refused with a code", async (t) => {
  const session = await open(t, "cyclic");
  await assert.rejects(session.restoreRevision(1n), { code: "bad_argument" });
  assert.throws(() => session.checkSource(globalThis), { code: "bad_argument" });
});

test("notebooks stay in the store that the host gives", async (t) => {
  const values = new Map();
  const storage = {
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => values.set(key, value),
    removeItem: (key) => values.delete(key),
    key: (index) => [...values.keys()][index] ?? null,
    get length() {
      return values.size;
    },
  };
  const first = await open(t, "keeper", { storage });
  await first.editSource(`\uFEFF${piece(4)}// ü 🌊`);
  await first.setComposer("unsent");
  await first.dispose();
  const { notebook } = (await open(t, "keeper", { storage })).state();
  assert.deepEqual([notebook.source, notebook.composer], [`\uFEFF${piece(4)}// ü 🌊`, "unsent"]);
});

test("bad tokens and arguments reject with a code", async (t) => {
  const stranger = await createSession({ site: server.url, token: "nonsense" });
  t.after(stranger.dispose);
  await assert.rejects(stranger.ready, { code: "signed_out" });
  await assert.rejects(stranger.ask("hello"), { code: "signed_out" });
  await assert.rejects(createSession({ site: "file:///", token: "" }), { code: "bad_argument" });

  const session = await open(t, "careless");
  for (const call of [() => session.ask(), () => session.editSource(7), () => session.restoreRevision("1")]) {
    await assert.rejects(call(), (error) => error instanceof Error && error.code === "bad_argument");
  }
  await assert.rejects(session.editSource("wipe(;"), { code: "syntax", message: /line 1, column 6/ });
});

test("twenty callers share one renewal", async (t) => {
  const good = await server.admin("token", "renewing");
  let renewals = 0;
  const token = async ({ force }) => (force && ++renewals ? good : "expired");
  const session = await createSession({ site: server.url, token });
  t.after(session.dispose);
  await Promise.all(Array.from({ length: 20 }, () => session.restore()));
  assert.deepEqual([session.state().handle, renewals], ["renewing", 1]);
});

test("JavaScript and WASM of different builds are refused", async () => {
  const copy = scratchDir();
  cpSync(installed, copy, { recursive: true });
  const wasm = readFileSync(
    join(
      copy,
      readdirSync(copy).find((name) => name.endsWith(".wasm")),
    ),
    "latin1",
  );
  const script = readFileSync(join(copy, "node.js"), "utf8");
  const buildID = script.match(/(?<=")[0-9a-f]{12}(?=")/g).find((id) => wasm.includes(id));
  writeFileSync(join(copy, "node.js"), script.replace(buildID, "000000000000"));
  const other = await import(pathToFileURL(join(copy, "node.js")));
  await assert.rejects(other.createSession({ site: server.url, token: "x" }), { code: "version_mismatch" });
});

test("the types describe the session", async () => {
  const tsc = fileURLToPath(new URL("../../node_modules/typescript/bin/tsc", import.meta.url));
  writeFileSync(
    join(project, "typed.ts"),
    `import { createSession, type State } from "aesel";
     import { createSession as inPage } from "aesel/browser";
     export const state: State = (await createSession({ site: "", token: "" })).state();
     // @ts-expect-error a revision is a number
     (await inPage({ site: "", token: "", preview: document.body })).restoreRevision("1");`,
  );
  assert.equal(
    await node([tsc, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"]),
    "",
  );
});

test("a thousand sessions leave memory flat", async () => {
  writeFileSync(
    join(project, "cycles.mjs"),
    `import { createSession } from "aesel";
     async function after(cycles) {
       for (let i = 0; i < cycles; i++) {
         const session = await createSession({ site: process.env.AESEL_SITE, token: process.env.AESEL_TOKEN });
         session.on(() => {});
         await session.ready;
         await session.editSource("// " + "x".repeat(20000) + i);
         await session.dispose();
       }
       for (let i = 0; i < 3; i++) { gc(); await new Promise((done) => setTimeout(done, 50)); }
       const { heapUsed, external } = process.memoryUsage();
       return heapUsed + external;
     }
     const warm = await after(200);
     console.log((await after(1000)) - warm);`,
  );
  const grown = Number(
    await node(["--expose-gc", "cycles.mjs"], { AESEL_TOKEN: await server.admin("token", "many") }),
  );
  // Keeping each session's source alone would add 20 MB.
  assert.ok(grown < 6e6, `memory grew by ${grown} bytes`);
});
