// The piece runtime: Aesthetic Computer's piece API, drawn in software into an RGBA buffer.
// It touches no DOM, so it runs in a worker and in Node alike.
export { withAutomaticExports } from "./automatic-exports.ts";
export { createRuntime } from "./lifecycle.ts";
export { LimitError } from "./limits.ts";
export type { Input, Label, PixelBuffer, Runtime, RuntimeHost } from "./types.ts";
