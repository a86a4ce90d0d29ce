// Runs the WebKitGTK host under WebDriver, in a home of its own.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { cleanEnv } from "./scratch.mjs";
import { binary } from "./server.mjs";
import { startDriver } from "./webdriver.mjs";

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
  return {
    env,
    log: driver.log,
    start: (...args) => driver.open({ binary: `${binary}-webkit`, args }),
    signIn: async (handle) =>
      promisify(execFile)(binary, ["login", await server.admin("link", handle)], { env }),
  };
}
