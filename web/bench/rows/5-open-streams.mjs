// Opens 5,000 billed streams on the built binary, 64 at a time, each with a 20 KB request. A stand-in provider
// sends each one event a second until all have been open together for ten seconds, and then ends them. Memory
// is the process's peak resident size, less its size when idle; the kernel's socket buffers are not in it.
// Every event is counted, and the charges are checked afterwards.
import { engines, needsLinux, relayBenchmark } from "../relay.mjs";

export const title = "5. Open paced streams";

const STREAMS = 5000;
const MOST_KB_EACH = 128;
const parts = { ...engines, tenfold: "SQLite, 200 KB requests" };

export async function run() {
  if (process.platform !== "linux") return needsLinux;
  const results = await relayBenchmark("OpenStreams", Object.keys(parts));
  return Object.entries(results).map(([part, { open, cut, "lost-events": lost, "kb-each": kilobytes }]) => ({
    measure: parts[part],
    ours: `${open} at once, ${kilobytes.toFixed(0)} KB each, ${cut} cut short, ${lost} events lost`,
    goal: `${STREAMS} at once, ${MOST_KB_EACH} KB each at most, none cut short`,
    met: open >= STREAMS && kilobytes <= MOST_KB_EACH && cut === 0 && lost === 0,
  }));
}
