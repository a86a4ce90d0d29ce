// Runs the built binary in a pseudo-terminal, and reads its screen through a terminal emulator.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import xterm from "@xterm/headless";
import { binary } from "./server.mjs";

const cols = 120;
const rows = 40;
const patienceMs = 60_000;

/** For a test's `skip`: the pseudo-terminal comes from util-linux. */
export const noTerminal = process.platform !== "linux" && "this needs util-linux's script";

/** `words` go through a shell as they are. The program is stopped when the test `t` ends. */
export function launchTerminal(t, words, { env, cwd }) {
  const command = `stty cols ${cols} rows ${rows}; exec "$PROGRAM" ${words}`;
  const child = spawn("script", ["--quiet", "--return", "--command", command, "/dev/null"], {
    cwd,
    env: { ...env, PROGRAM: binary, SHELL: "/bin/sh", TERM: "xterm-256color", LANG: "C.UTF-8" },
  });
  const exited = once(child, "exit").then(([status]) => status);
  t.after(() => child.kill());
  const emulator = new xterm.Terminal({ cols, rows, allowProposedApi: true });
  child.stdout.on("data", (output) => emulator.write(output));
  child.stdin.on("error", () => {}); // the emulator may answer a query after the program has gone
  emulator.onData((answer) => child.stdin.write(answer));

  function text() {
    const screen = emulator.buffer.active;
    let all = "";
    for (let row = 0; row < screen.length; row++) {
      const line = screen.getLine(row);
      all += (line.isWrapped ? "" : "\n") + line.translateToString(true);
    }
    return all;
  }

  /** Resolves to the match, once the screen has one. */
  async function shows(pattern) {
    for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(25)) {
      const match = text().match(pattern);
      if (match) return match[0];
    }
    throw new Error(`the screen never showed ${pattern}:${text()}`);
  }

  return { shows, exited, press: (keys) => child.stdin.write(keys) };
}
