import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { eventually, findProgram } from "./programs.mjs";
import { freePort } from "./server.mjs";

const debian = "/usr/lib/postgresql";
const debianBins = existsSync(debian)
  ? readdirSync(debian).map((version) => join(debian, version, "bin"))
  : [];
export const initdb = findProgram("initdb", debianBins.reverse());

/** PostgreSQL refuses to run as root. */
function unprivileged() {
  const id = (kind) => Number(execFileSync("id", [kind, "nobody"]));
  return process.getuid() === 0 ? { uid: id("-u"), gid: id("-g") } : {};
}

/** Starts PostgreSQL on loopback with the empty database `aesel`. `run` runs a client program against it. */
export async function startPostgres() {
  const dir = mkdtempSync(join(tmpdir(), "aesel-postgres-"));
  const user = unprivileged();
  if (user.uid) chownSync(dir, user.uid, user.gid);
  const bin = join(initdb, "..");
  const port = await freePort();
  const env = { HOME: dir, PGDATA: dir, PGHOST: "127.0.0.1", PGPORT: port, PGUSER: "aesel" };
  const run = (program, args, as) => promisify(execFile)(join(bin, program), args, { env, cwd: dir, ...as });

  await run(
    "initdb",
    ["--username=aesel", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"],
    user,
  );
  const flags = ["-h", "127.0.0.1", "-k", "", "-F"];
  const server = spawn(join(bin, "postgres"), flags, { env, cwd: dir, stdio: "ignore", ...user });
  await eventually(() => run("pg_isready", []));
  await run("createdb", ["aesel"]);
  return {
    url: `postgres://aesel@127.0.0.1:${port}/aesel`,
    bin,
    run,
    async stop() {
      server.kill("SIGQUIT");
      await once(server, "exit");
      rmSync(dir, { recursive: true, maxRetries: 3 });
    },
  };
}
