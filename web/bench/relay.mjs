// Runs a benchmark of server/relay/bench in a network namespace that has only loopback.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cleanEnv, scratchDir } from "../test/support/scratch.mjs";
import { binary } from "../test/support/server.mjs";

const run = promisify(execFile);
const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));

export const engines = { sqlite: "SQLite", postgres: "PostgreSQL" };
export const needsLinux = [{ measure: "Not measured", ours: "this row needs Linux" }];

/** Resolves to each sub-benchmark's figures by unit. One that was skipped is an error. */
export async function relayBenchmark(name, expected) {
  const benchmarks = join(scratchDir(), "relay-bench");
  await run("go", ["test", "-c", "-o", benchmarks, "./server/relay/bench"], { cwd: path("../..") });
  const namespace = process.getuid() === 0 ? ["--net"] : ["--net", "--map-current-user", "--keep-caps"];
  const { stdout } = await run(
    "unshare",
    [
      ...namespace,
      ...["sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', "sh", benchmarks],
      ...["-test.v", "-test.run=^$", `-test.bench=^Benchmark${name}$`, "-test.benchtime=1x"],
      ...["-binary", binary, "-portkey", path("node_modules/@portkey-ai/gateway/build/start-server.js")],
    ],
    { env: cleanEnv() },
  ).catch((failure) => {
    throw new Error(`${failure.message}\n${failure.stdout}`);
  });
  return Object.fromEntries(
    expected.map((part) => {
      const line = stdout.match(new RegExp(`^Benchmark${name}/${part}\\S*[ \\t]+1\\s(.*)`, "m"));
      if (!line) throw new Error(`${name}/${part} did not run:\n${stdout}`);
      const figures = [...line[1].matchAll(/(\S+) (\S+)/g)].map(([, value, unit]) => [unit, Number(value)]);
      return [part, Object.fromEntries(figures)];
    }),
  );
}
