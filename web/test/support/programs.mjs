import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** The path of an installed program, or undefined. */
export const findProgram = (name, likelyDirs = []) =>
  [...likelyDirs, ...process.env.PATH.split(delimiter)].map((dir) => join(dir, name)).find(existsSync);

/** Repeats `attempt` until it does not throw, for up to a minute. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + 60_000; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
