import cssColors from "color-name";
import { pack } from "./pixel.ts";

const firstOfPalette =
  "black white red lime blue yellow cyan magenta silver gray maroon olive green purple teal navy".split(" ");
const PALETTE_SIZE = 128;

const channels: Record<string, readonly number[]> = {
  ...cssColors,
  darkbrown: [101, 67, 33],
  darkerbrown: [62, 39, 20],
  darksienna: [60, 20, 20],
};

/** Lower-case names and "c0" to "c127", as opaque pixels. */
export const namedColors = new Map(
  Object.entries(channels).map(([name, [r, g, b]]) => [name, pack(r, g, b, 255)]),
);

// AC's order is known only as far as c15. The other CSS colours follow alphabetically.
const palette = new Set([
  ...firstOfPalette.map((name) => namedColors.get(name) ?? 0),
  ...namedColors.values(),
]);
for (const [index, color] of [...palette].slice(0, PALETTE_SIZE).entries())
  namedColors.set(`c${index}`, color);
