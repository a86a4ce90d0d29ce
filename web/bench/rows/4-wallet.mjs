// BenchmarkDurable in server/wallet/ has 64 writers, each with its own account, take a hold and settle it
// in a loop, with a turn id and an idempotency key. Every operation is flushed to the disk under TMPDIR
// before it returns. The peer is the same code behind a lock, so that each operation has a transaction
// to itself. The ratio therefore rises with the disk's flush time. Figures are medians of three runs.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const title = "4. Durable holds and settlements, 64 writers";

const GOAL = 8;
const root = fileURLToPath(new URL("../../..", import.meta.url));

/** Operations a second, or undefined for a benchmark that was skipped. */
function rate(output, name) {
  const runs = [...output.matchAll(new RegExp(`/${name}(?:-\\d+)?\\s+\\d+\\s+([\\d.]+) ns/op`, "g"))];
  return runs.map((match) => 1e9 / Number(match[1])).sort((a, b) => a - b)[runs.length >> 1];
}

const perSecond = (value) => `${Math.round(value).toLocaleString("en-US")}/s`;

function rows(output, engine, label) {
  const singly = rate(output, `${engine}/singly`);
  if (!singly) return [{ measure: label, ours: "not run: it is not installed" }];
  return [
    ["grouped", label, GOAL],
    ["scattered", `${label}, with random ids instead of the studio's time-ordered ones`],
  ].map(([name, measure, goal]) => {
    const ours = rate(output, `${engine}/${name}`);
    return {
      measure,
      ours: perSecond(ours),
      peer: `${perSecond(singly)}, one transaction each`,
      ratio: `${(ours / singly).toFixed(1)}×`,
      goal: goal && `${goal}×`,
      met: ours / singly >= goal,
    };
  });
}

export async function run() {
  const args = [
    "test",
    "./server/wallet",
    "-run",
    "^$",
    "-bench",
    "Durable",
    "-benchtime",
    "1s",
    "-count",
    "3",
  ];
  const output = execFileSync("go", args, { cwd: root, encoding: "utf8" });
  return [...rows(output, "sqlite", "SQLite"), ...rows(output, "postgres", "PostgreSQL")];
}
