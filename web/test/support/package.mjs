import { execFileSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cleanEnv, scratchDir } from "./scratch.mjs";

const release = fileURLToPath(new URL("../../../release", import.meta.url));

/** Installs the tarball of `./build.sh package npm` in an empty folder, and gives that folder. */
export function installPackage() {
  const tarball = join(
    release,
    readdirSync(release).find((name) => name.endsWith(".tgz")),
  );
  const project = scratchDir();
  writeFileSync(join(project, "package.json"), '{"type":"module"}');
  execFileSync("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball], {
    cwd: project,
    env: cleanEnv({ npm_config_update_notifier: "false" }),
  });
  return project;
}
