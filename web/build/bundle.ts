// Bundles TypeScript against one build of the core and the preview frame.
import { type BuildOptions, build, type Plugin } from "esbuild";
import type { Core } from "./core.ts";
import { fingerprint, webDir } from "./output.ts";

/** The files that bundles fetch at run time, by name. They go beside the bundles. */
export interface Companions {
  core: Core;
  files: Map<string, Uint8Array | string>;
  coreName: string;
  frameName: string;
}

export function nameCompanions(core: Core, frameHTML: string): Companions {
  const coreName = `core-${fingerprint(core.wasm)}.wasm`;
  const frameName = `frame-${fingerprint(frameHTML)}.html`;
  const files = new Map<string, Uint8Array | string>([
    [coreName, core.wasm],
    [frameName, frameHTML],
  ]);
  return { core, files, coreName, frameName };
}

/** Supplies the modules that src/built.d.ts declares. */
function builtModules({ core, coreName, frameName }: Companions): Plugin {
  const contents = `
    export const buildID = ${JSON.stringify(core.buildID)};
    export const coreURL = new URL("./${coreName}", import.meta.url);
    export const frameURL = new URL("./${frameName}", import.meta.url);`;
  return {
    name: "built-modules",
    setup(bundler) {
      bundler.onResolve({ filter: /^aesel:go-loader$/ }, () => ({ path: core.loaderPath }));
      bundler.onResolve({ filter: /^aesel:assets$/ }, () => ({ path: "assets", namespace: "aesel" }));
      bundler.onLoad({ filter: /^assets$/, namespace: "aesel" }, () => ({ contents }));
    },
  };
}

export function bundle(companions: Companions, options: BuildOptions) {
  return build({
    absWorkingDir: webDir,
    bundle: true,
    minify: true,
    format: "esm",
    target: ["es2022", "safari16"],
    plugins: [builtModules(companions)],
    ...options,
    write: false,
    metafile: true,
  });
}
