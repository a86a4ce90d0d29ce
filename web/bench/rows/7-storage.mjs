// Capacity: BenchmarkCapacity in storage/ makes up histories for the example pieces, saves after each
// revision, and counts the characters stored, keys included, beside a full JSON copy of each revision.
// Save cost: BenchmarkSave in wasm/webstorage/ runs as WebAssembly in Chromium on real localStorage,
// saving a reply as it streams. Each figure is the least of several rounds that take turns.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchBrowser } from "../../test/support/browser.mjs";
import { scratchDir } from "../../test/support/scratch.mjs";

export const title = "7. Revisions that fit in localStorage";

const QUOTA = 5 * 2 ** 20;
const ROUNDS = 5;
const root = fileURLToPath(new URL("../../..", import.meta.url));
const go = (args, env = {}) =>
  execFileSync("go", args, { cwd: root, env: { ...process.env, ...env }, encoding: "utf8" });

/** Every value that the benchmark `name` reported in `unit`. */
function reported(output, name, unit) {
  const pattern = new RegExp(`/${name}(?:-\\d+)?\\s.*?([\\d.]+) ${unit}`, "g");
  const values = [...output.matchAll(pattern)].map((match) => Number(match[1]));
  if (values.length === 0) throw new Error(`no ${unit} for ${name} in:\n${output}`);
  return values;
}

function capacity() {
  const output = go(["test", "./storage", "-run", "^$", "-bench", "Capacity", "-benchtime", "1x"]);
  const fit = (characters) => Math.floor(QUOTA / characters).toLocaleString("en-US");
  return [
    ["edits", "Revisions that fit, 50 edits a notebook", 10],
    ["few-edits", "Revisions that fit, 10 edits a notebook"],
    ["a-third-rewritten", "Revisions that fit, whole-file rewrites that change a third of the lines"],
    ["all-rewritten", "Revisions that fit, whole-file rewrites that keep nothing"],
  ].map(([name, measure, goal]) => {
    const [ours] = reported(output, name, "chars/revision");
    const [peer] = reported(output, name, "chars/copy");
    return {
      measure,
      ours: fit(ours),
      peer: `${fit(peer)} full copies`,
      ratio: `${(peer / ours).toFixed(1)}×`,
      goal: goal && `${goal}×`,
      met: peer / ours >= goal,
    };
  });
}

async function runSaveBenchmark() {
  const binary = join(scratchDir(), "bench.wasm");
  go(["test", "-c", "-o", binary, "./wasm/webstorage"], { GOOS: "js", GOARCH: "wasm" });
  const browser = await launchBrowser();
  try {
    const page = await browser.newPage();
    const lines = [];
    page.on("console", (message) => lines.push(message.text()));
    await page.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "" }));
    await page.route("**/bench.wasm", (route) => route.fulfill({ path: binary }));
    await page.goto("http://localhost/");
    await page.addScriptTag({ path: join(go(["env", "GOROOT"]).trim(), "lib/wasm/wasm_exec.js") });
    await page.evaluate(async (rounds) => {
      const module = await WebAssembly.compile(await (await fetch("/bench.wasm")).arrayBuffer());
      for (let round = 0; round < rounds; round++) {
        const runtime = new globalThis.Go();
        runtime.argv = ["bench", "-test.run=^$", "-test.bench=Save", "-test.benchtime=200x"];
        await runtime.run(await WebAssembly.instantiate(module, runtime.importObject));
      }
    }, ROUNDS);
    return lines.join("\n");
  } finally {
    await browser.close();
  }
}

async function saveCost() {
  const output = await runSaveBenchmark();
  const milliseconds = (name) => Math.min(...reported(output, name, "ns/op")) / 1e6;
  const alone = milliseconds("notebooks=1/messages=10");
  return [
    ["notebooks=200/messages=10", "A save with 200 notebooks", "one", 1.5],
    ["notebooks=1/messages=1000", "A save with 1,000 messages", "ten"],
  ].map(([name, measure, few, goal]) => {
    const ours = milliseconds(name);
    return {
      measure,
      ours: `${ours.toFixed(2)} ms`,
      peer: `${alone.toFixed(2)} ms with ${few}`,
      ratio: `${(ours / alone).toFixed(2)}×`,
      goal: goal && `at most ${goal}×`,
      met: ours / alone <= goal,
    };
  });
}

export const run = async () => [...capacity(), ...(await saveCost())];
