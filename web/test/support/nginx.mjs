// nginx on loopback, with the configuration that the manual gives.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { userInfo } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { eventually, findProgram } from "./programs.mjs";
import { cleanEnv, scratchDir } from "./scratch.mjs";

export const nginx = findProgram("nginx", ["/usr/sbin"]);
export const publicName = "studio.example.org";

function manualsConfiguration(replacements) {
  const manual = readFileSync(new URL("../../../docs/operations.md", import.meta.url), "utf8");
  let [, block] = manual.match(/```nginx\n(.*?)```/s);
  for (const [old, replacement] of Object.entries(replacements)) {
    assert.ok(block.includes(old), `the manual no longer says ${old}`);
    block = block.replaceAll(old, replacement);
  }
  return block;
}

function makeCertificate(dir) {
  const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem
    -subj /CN=${publicName} -addext subjectAltName=DNS:${publicName}`;
  execFileSync("openssl", words.split(/\s+/), { cwd: dir, env: cleanEnv(), stdio: "pipe" });
  return readFileSync(join(dir, "cert.pem"));
}

/** Proxies `port` to two servers. `call` makes a request through it, as a caller outside would. */
export async function startNginx(port, servers) {
  const dir = scratchDir();
  const ca = makeCertificate(dir);
  const site = manualsConfiguration({
    "listen 443": `listen 127.0.0.1:${port}`,
    "server 127.0.0.1:8771": `server ${new URL(servers[0].url).host}`,
    "server 127.0.0.1:8772": `server ${new URL(servers[1].url).host}`,
    "/etc/aesel": dir,
  });
  const scratch = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map(
    (kind) => `${kind}_temp_path ${kind};`,
  );
  const user = process.getuid() === 0 ? `user ${userInfo().username};` : "";
  const main = `${user} daemon off; pid nginx.pid; events {} http { access_log off; ${scratch.join(" ")}\n${site}}`;
  writeFileSync(join(dir, "nginx.conf"), main);
  const child = spawn(nginx, ["-p", dir, "-c", "nginx.conf", "-e", "error.log"], {
    env: cleanEnv(),
    stdio: "inherit",
  });

  async function call(path, { method = "GET", headers, body } = {}) {
    const named = { host: `${publicName}:${port}`, ...headers };
    const sent = request({
      host: "127.0.0.1",
      port,
      servername: publicName,
      ca,
      path,
      method,
      headers: named,
    });
    const [response] = await once(sent.end(body), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  }
  await eventually(() => call("/api/health"));
  return {
    call,
    async stop() {
      child.kill();
      await once(child, "exit");
    },
  };
}
