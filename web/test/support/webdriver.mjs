// Drives WebKitGTK through WebDriver, on a display of its own. Its pages answer the calls that the
// other support files make of Playwright's.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { cleanEnv } from "./scratch.mjs";
import { freePort } from "./server.mjs";

const patienceMs = 90_000;
const elementKey = "element-6066-11e4-a52e-4f735466cecf";
export const enterKey = "\uE007";

const miniBrowser = () =>
  ["/usr/libexec", ...readdirSync("/usr/lib").map((folder) => `/usr/lib/${folder}`)]
    .map((folder) => `${folder}/webkit2gtk-4.1/MiniBrowser`)
    .find(existsSync);

/** Resolves to the first answer of `attempt` that is truthy. A failure is tried again too. */
export async function eventually(what, attempt) {
  let failure;
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; await sleep(100)) {
    try {
      const answer = await attempt();
      if (answer) return answer;
    } catch (error) {
      failure = error;
    }
  }
  throw new Error(`gave up waiting for ${what}`, { cause: failure });
}

/** Every browser that the driver opens has the environment `env`, and writes to `log()`. */
export async function startDriver(env = cleanEnv()) {
  const port = await freePort();
  const driver = spawn(
    "xvfb-run",
    ["-a", "-s", "-screen 0 1400x900x24", "WebKitWebDriver", `--port=${port}`],
    {
      // Software drawing, and no desktop services to wait for.
      env: { ...env, WEBKIT_DISABLE_COMPOSITING_MODE: "1", NO_AT_BRIDGE: "1", GIO_USE_VFS: "local" },
      detached: true,
    },
  );
  let log = "";
  for (const stream of [driver.stdout, driver.stderr]) {
    stream.on("data", (chunk) => {
      log += chunk;
    });
  }

  async function call(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}: ${value.message}\n${log.slice(-2000)}`);
    return value;
  }

  await eventually("WebKitWebDriver", () => call("GET", "/status"));
  return {
    log: () => log,
    /** Starts a browser. The driver runs one at a time. */
    async open({ binary = miniBrowser(), args = ["--automation"] } = {}) {
      const alwaysMatch = {
        timeouts: { script: patienceMs },
        "webkitgtk:browserOptions": { binary, args },
      };
      const { sessionId } = await call("POST", "/session", { capabilities: { alwaysMatch } });
      return pageOver((method, path, body) => call(method, `/session/${sessionId}${path}`, body));
    },
    async stop() {
      process.kill(-driver.pid);
      await once(driver, "exit");
    },
  };
}

function pageOver(call) {
  const find = (using, value) => call("POST", "/element", { using, value });
  const on = (element, method, action, body) =>
    call(method, `/element/${element[elementKey]}/${action}`, body);
  const page = {
    goto: (url) => call("POST", "/url", { url }),
    reload: () => call("POST", "/refresh", {}),
    close: () => call("DELETE", ""),
    waitForTimeout: sleep,
    screenshot: async () => Buffer.from(await call("GET", "/screenshot"), "base64"),
    shows: (text) =>
      eventually(`the text "${text}"`, async () =>
        (await page.evaluate("document.body.innerText")).includes(text),
      ),

    /** Runs an expression, or a function of one argument, in the page. */
    async evaluate(code, argument) {
      const expression = typeof code === "string" ? code : `(${code})(${JSON.stringify(argument)})`;
      const script = `(async () => ${expression})().then(
        (value) => ({ value }), (error) => ({ failure: String(error) })).then(JSON.stringify).then(arguments[0])`;
      const { value, failure } = JSON.parse(await call("POST", "/execute/async", { script, args: [] }));
      if (failure) throw new Error(failure);
      return value;
    },

    /** Clicks the button with this text or label. */
    press: (name) =>
      eventually(`the button "${name}"`, async () => {
        const path = `//button[not(@disabled)][normalize-space()="${name}" or @aria-label="${name}"]`;
        await on(await find("xpath", path), "POST", "click", {});
        return true;
      }),
    click: async (selector) => on(await find("css selector", selector), "POST", "click", {}),

    /** Types into the field with this label. */
    async type(label, text) {
      const field = await eventually(`the field "${label}"`, () =>
        find("css selector", `[aria-label="${label}"]`),
      );
      await on(field, "POST", "value", { text });
    },

    /** Runs `action` with the page's calls going to its first frame. */
    async inFrame(action) {
      await call("POST", "/frame", { id: 0 });
      return action().finally(() => call("POST", "/frame", { id: null }));
    },
  };
  return page;
}
