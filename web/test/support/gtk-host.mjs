// Runs the WebKitGTK host under WebDriver, in a home of its own.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { cleanEnv } from "./scratch.mjs";
import { binary } from "./server.mjs";
import { eventually, startDriver } from "./webdriver.mjs";

/** The host, and the `aesel` commands of a person who has it. All end with the test `t`. */
export async function useHost(t, { server, callbackPort }) {
  const env = cleanEnv({
    AESEL_SITE: server.url,
    AESEL_NO_KEYCHAIN: "1",
    AESEL_NO_BROWSER: "1",
    AESEL_CALLBACK_PORT: String(callbackPort),
  });
  const driver = await startDriver(env);
  t.after(driver.stop);
  const pidFile = join(env.HOME, "host.pid");
  const launch = ["-c", `echo $$ > "${pidFile}"; exec "$0" --automation "$@"`, `${binary}-webkit`];
  const pid = () => Number(readFileSync(pidFile, "utf8"));
  return {
    env,
    log: driver.log,
    start: (...args) => driver.open({ binary: "/bin/sh", args: [...launch, ...args] }),
    /** The same as closing the window. */
    askToClose: () => process.kill(pid()),
    async quit(page) {
      this.askToClose();
      await eventually("the host to exit", () => !existsSync(`/proc/${pid()}`));
      await page.close().catch(() => {}); // frees the driver, which then says that the window has gone
    },
    signIn: async (handle) =>
      promisify(execFile)(binary, ["login", await server.admin("link", handle)], { env }),
  };
}
