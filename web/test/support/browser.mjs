import { chromium } from "playwright-core";
import { chromiumPath } from "./find-chromium.mjs";
import { cleanEnv } from "./scratch.mjs";

/** Starts headless Chromium, able to resolve no name but loopback's. */
export function launchBrowser(args = []) {
  return chromium.launch({
    executablePath: chromiumPath,
    env: cleanEnv(),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
      ...args,
    ],
  });
}
