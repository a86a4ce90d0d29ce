// 64 clients send a 20 KB request and read a reply of 200 events, each flushed on its own by a stand-in
// provider. They go through the built binary (eight accounts; sign-in, a durable hold and a durable
// settlement for every stream), Portkey, and Go's ReverseProxy. Neither peer bills. The sides take turns,
// and the figure is the median round. Every event is counted, and the charges are checked afterwards.
// Clients, provider and database share the machine, so processor time in the relay's own process is given
// too. Added time is the median time to the first event with one client, less that of calling the provider.
import { engines, needsLinux, relayBenchmark } from "../relay.mjs";

export const title = "3. Relayed streams with billing on, beside Portkey and a bare Go proxy";

const peers = [
  { peer: "portkey", name: "Portkey", goal: 3 },
  { peer: "bare", name: "bare proxy", goal: 0.8 },
];
const ADDED_TIME_GOAL = 0.1;

export async function run() {
  if (process.platform !== "linux") return needsLinux;
  const { usual, tenfold } = await relayBenchmark("Throughput", ["usual", "tenfold"]);
  return [
    ...Object.keys(engines).flatMap((engine) => [...rates(usual, engine, ""), addedTime(usual, engine)]),
    ...Object.keys(engines).flatMap((engine) => rates(tenfold, engine, ", 200 KB and 2,000 events")),
  ];
}

function rates(figures, engine, size) {
  const rate = (side) => figures[`${side}-per-s`];
  const shown = (side) =>
    `${rate(side).toFixed(0)}/s, ${(figures[`${side}-cpu-us`] / 1000).toFixed(2)} ms CPU each`;
  return peers.map(({ peer, name, goal }) => ({
    measure: `Streams on ${engines[engine]}${size}`,
    ours: shown(engine),
    peer: `${name} ${shown(peer)}`,
    ratio: `${(rate(engine) / rate(peer)).toFixed(2)}×`,
    goal: `${goal}×`,
    met: rate(engine) / rate(peer) >= goal,
  }));
}

function addedTime(figures, engine) {
  const added = (side) => figures[`${side}-first-ms`] - figures["direct-first-ms"];
  const ratio = added(engine) / added("portkey");
  return {
    measure: `Added time to first byte on ${engines[engine]}`,
    ours: `${added(engine).toFixed(2)} ms`,
    peer: `Portkey ${added("portkey").toFixed(2)} ms, bare proxy ${added("bare").toFixed(2)} ms`,
    ratio: `${ratio.toFixed(3)} of Portkey's`,
    goal: `${ADDED_TIME_GOAL} at most`,
    met: ratio <= ADDED_TIME_GOAL,
  };
}
