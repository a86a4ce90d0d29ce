// Modules that the build supplies.

declare module "aesel:assets" {
  export const buildID: string;
  export const coreURL: URL;
  export const frameURL: URL;
}

/** The Go toolchain's wasm_exec.js, which defines the global `Go`. */
declare module "aesel:go-loader";

declare module "*.css";
