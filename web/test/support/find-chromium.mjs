// Finds Chromium. Run as a program, it prints the path, or exits 1 when there is none.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const names = ["chromium", "chromium-browser", "google-chrome"];
const onPath = process.env.PATH.split(delimiter).flatMap((dir) => names.map((name) => join(dir, name)));

export const chromiumPath = [
  process.env.CHROMIUM,
  ...onPath,
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
].find((path) => path && existsSync(path));

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!chromiumPath) process.exit(1);
  console.log(chromiumPath);
}
