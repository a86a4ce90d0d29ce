// Builds the preview frame as one HTML file, since its policy lets it fetch nothing.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { webDir } from "./output.ts";

async function script(entryPoint: string, define?: Record<string, string>): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: webDir,
    entryPoints: [entryPoint],
    bundle: true,
    minify: true,
    format: "iife",
    target: ["es2022", "safari16"],
    // In sloppy mode a piece could read its callers and their arguments off the stack.
    banner: { js: '"use strict";' },
    define,
    write: false,
  });
  return outputFiles[0].text;
}

export async function buildFrame(): Promise<string> {
  const [page, worker, pacer] = await Promise.all([
    readFile(join(webDir, "src/frame/index.html"), "utf8"),
    script("src/worker/main.ts"),
    script("src/worker/pacer.ts"),
  ]);
  const code = await script("src/frame/main.ts", {
    PIECE_WORKER_SOURCE: JSON.stringify(worker),
    PACER_WORKER_SOURCE: JSON.stringify(pacer),
  });
  return page.replace("<!-- script -->", () => `<script>${code}</script>`);
}
