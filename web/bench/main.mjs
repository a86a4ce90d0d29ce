// Runs the speed rows: all of rows/*.mjs, or those whose names start with an argument.
// A row exports `title` and `run()`, which resolves to [{measure, ours, peer, ratio, goal, met}].
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

const wanted = process.argv.slice(2);
const rows = readdirSync(new URL("rows", import.meta.url))
  .filter((file) => wanted.length === 0 || wanted.some((name) => file.startsWith(name)))
  .sort();
if (rows.length === 0) throw new Error(`no row is named ${wanted.join(" or ")}`);

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
for (const file of rows) {
  const { title, run } = await import(`./rows/${file}`);
  console.log(`\n## ${title}\n\n| Measure | Aesel | Beside | Ratio | Goal |\n|---|---|---|---|---|`);
  for (const { measure, ours, peer = "", ratio = "", goal, met } of await run()) {
    const verdict = goal ? `${goal}: ${met ? "met" : "NOT MET"}` : "";
    console.log(`| ${measure} | ${ours} | ${peer} | ${ratio} | ${verdict} |`);
  }
}
