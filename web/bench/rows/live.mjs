// BenchmarkSaveToViewers in server/live/ pushes a 3.5 KB piece to /run and waits until every WebSocket
// viewer has read it. The server, on SQLite, and the viewers share one process and so the same cores.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const title = "Live channels: from a save to the last viewer";

export async function run() {
  const output = execFileSync("go", ["test", "./server/live", "-run", "^$", "-bench", "SaveToViewers"], {
    cwd: fileURLToPath(new URL("../../..", import.meta.url)),
    encoding: "utf8",
  });
  return [...output.matchAll(/Viewers\/(\d+)\S*\s+\d+\s+([\d.]+) ns\/op/g)].map(
    ([, viewers, nanoseconds]) => ({
      measure: `${Number(viewers).toLocaleString("en-US")} watching`,
      ours: `${(nanoseconds / 1e6).toFixed(1)} ms`,
    }),
  );
}
