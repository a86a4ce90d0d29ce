// Replaces the worker's console with one that reports to the frame at a bounded rate.
import type { ConsoleEvent } from "../preview/port.ts";
import { formatLog } from "./inspect.ts";
import type { Send } from "./line.ts";

export const KEPT_LOGS = 100;
/** So many lines of each frame go out at once, as an endless loop may be next. */
const EAGER_LOGS = 10;
const MAX_LOGS_PER_SECOND = 20_000;
const FLOOD = `The piece was stopped: it flooded the console with over ${MAX_LOGS_PER_SECOND} logs in a second.`;

const levels: Record<string, ConsoleEvent["level"]> = {
  log: "log",
  debug: "log",
  dir: "log",
  table: "log",
  trace: "log",
  group: "log",
  groupCollapsed: "log",
  info: "info",
  warn: "warn",
  error: "error",
};

/** Returns a function that sends what is held back. Call it after each frame. */
export function captureConsole(send: Send): () => void {
  const { now } = Date;
  let held: ConsoleEvent[] = [];
  let sinceFlush = 0;
  let secondStart = 0;
  let thisSecond = 0;

  function flush(): void {
    const events = held;
    held = [];
    sinceFlush = 0;
    if (events.length > 0) send({ type: "logs", events: events.slice(-KEPT_LOGS) });
  }

  function record(level: ConsoleEvent["level"], values: unknown[]): void {
    if (thisSecond > MAX_LOGS_PER_SECOND) return;
    const at = now();
    if (at - secondStart >= 1000) [secondStart, thisSecond] = [at, 0];
    if (++thisSecond > MAX_LOGS_PER_SECOND) {
      flush();
      send({ type: "error", event: { level: "error", message: FLOOD, at }, fatal: true });
      return;
    }
    const event = { level, message: describe(values), at };
    if (sinceFlush++ < EAGER_LOGS) send({ type: "logs", events: [event] });
    else if (held.push(event) === 2 * KEPT_LOGS) held = held.slice(KEPT_LOGS);
  }

  for (const name of Object.keys(console)) {
    const level = levels[name];
    Reflect.set(console, name, (...values: unknown[]) => level && record(level, values));
  }
  console.assert = (holds, ...values) => {
    if (!holds) record("error", ["Assertion failed:", ...values]);
  };
  return flush;
}

/** Logging a value whose getter throws must not fail the piece. */
function describe(values: unknown[]): string {
  try {
    return formatLog(values);
  } catch {
    return "[a value that cannot be shown]";
  }
}
