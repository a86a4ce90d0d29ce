// The package's entry in Node.
import { readFile } from "node:fs/promises";
import type { Instantiate } from "../core/load.ts";
import type { Session, SessionOptions } from "../core/types.ts";
import { openSession } from "./open.ts";

export type * from "../core/types.ts";
export type * from "../preview/port.ts";

const instantiate: Instantiate = async (url, imports) =>
  (await WebAssembly.instantiate(await readFile(url), imports)).instance;

/** Starts a session. Wait for its `ready` before the first command. */
export const createSession = (options: SessionOptions): Promise<Session> =>
  openSession({ ...options, instantiate });
