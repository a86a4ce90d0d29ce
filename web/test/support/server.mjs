import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cleanEnv, scratchDir } from "./scratch.mjs";

export const binary = fileURLToPath(new URL("../../../bin/aesel", import.meta.url));

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await new Promise((done) => listener.close(done));
  return port;
}

/** Runs the built binary on loopback with a data directory of its own. */
export async function startServer({ args = [], env = {} } = {}) {
  const addr = `127.0.0.1:${await freePort()}`;
  const url = `http://${addr}`;
  const data = scratchDir();
  const options = { env: cleanEnv(env) };
  let child;
  let log = "";

  async function start() {
    child = spawn(binary, ["serve", "--addr", addr, "--data", data, ...args], options);
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        log += chunk;
      });
    }
    for (let tries = 0; tries < 1200 && child.exitCode === null; tries++) {
      const health = await fetch(`${url}/api/health`).catch(() => null);
      if (health?.ok) return;
      await sleep(25);
    }
    child.kill("SIGKILL");
    throw new Error(`the server did not start:\n${log}`);
  }

  async function stop(signal = "SIGTERM") {
    if (child.exitCode !== null || child.signalCode !== null) return;
    child.kill(signal);
    await once(child, "exit");
  }

  async function admin(...words) {
    const run = promisify(execFile);
    const { stdout } = await run(binary, ["admin", ...words, "--data", data, "--public-url", url], options);
    return stdout.trim();
  }

  await start();
  return { url, data, start, stop, admin, log: () => log };
}
