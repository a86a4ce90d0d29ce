import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "aesel-test-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** A new empty folder that goes when the process ends. */
export const scratchDir = () => mkdtempSync(join(root, "d"));

/** An environment with its own HOME and none of this machine's credentials. */
export const cleanEnv = (extra = {}) => ({ PATH: process.env.PATH, HOME: scratchDir(), ...extra });
