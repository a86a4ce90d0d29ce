// Lays out the files that the server embeds: index.html, manifest.json and hashed assets.
import { readFile, rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Metafile } from "esbuild";
import { bundle, type Companions } from "./bundle.ts";
import { webDir, writeCompressed, writeInto } from "./output.ts";

const pages = { studio: "src/studio/main.tsx", viewer: "src/viewer/main.tsx" };

/** What one page loads at once. Paths are from the site's root, with no leading slash. */
interface PageAssets {
  script: string;
  imports: string[];
  style?: string;
}

const assetPath = (output: string) => `assets/${basename(output)}`;

function assetsOf(metafile: Metafile, entryPoint: string): PageAssets {
  const [script, output] =
    Object.entries(metafile.outputs).find(([, each]) => each.entryPoint === entryPoint) ?? [];
  if (!script || !output) throw new Error(`${entryPoint} was not bundled`);
  return {
    script: assetPath(script),
    imports: output.imports
      .filter(({ kind }) => kind === "import-statement")
      .map(({ path }) => assetPath(path)),
    style: output.cssBundle && assetPath(output.cssBundle),
  };
}

function tagsFor({ script, imports, style }: PageAssets): string {
  return [
    ...(style ? [`<link rel="stylesheet" href="${style}">`] : []),
    ...imports.map((path) => `<link rel="modulepreload" href="${path}">`),
    `<script type="module" src="${script}"></script>`,
  ].join("");
}

export async function buildSite(companions: Companions, dir: string): Promise<void> {
  const assetsDir = join(dir, "assets");
  const { outputFiles, metafile } = await bundle(companions, {
    entryPoints: pages,
    outdir: assetsDir,
    entryNames: "[name]-[hash]",
    splitting: true,
    loader: { ".svg": "dataurl", ".woff2": "file" },
  });
  const manifest = { studio: assetsOf(metafile, pages.studio), viewer: assetsOf(metafile, pages.viewer) };
  const template = await readFile(join(webDir, "src/studio/index.html"), "utf8");

  await rm(dir, { recursive: true, force: true });
  await Promise.all([
    writeCompressed(join(dir, "index.html"), template.replace("<!-- assets -->", tagsFor(manifest.studio))),
    writeInto(join(dir, "manifest.json"), JSON.stringify(manifest)),
    ...outputFiles.map(({ path, contents }) => writeCompressed(path, contents)),
    ...[...companions.files].map(([name, content]) => writeCompressed(join(assetsDir, name), content)),
  ]);
}
