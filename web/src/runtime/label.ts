// The name label, which the host shows over the picture.
import { ColorReader, colorOf } from "./draw/color.ts";
import { unpack } from "./draw/pixel.ts";
import { plainText } from "./text/measure.ts";
import type { Label } from "./types.ts";
import { numberOr, pairOf } from "./values.ts";

const INSET = 6;

/** Reads the arguments of `hud.label`. With no text there is no label. */
export function readLabel(value?: unknown, color?: unknown, offset?: unknown): Label | null {
  const text = plainText(value);
  if (text === "") return null;
  const [x, y] = pairOf(offset).map((shift) => INSET + numberOr(shift, 0));
  return { text, color: unpack(colorOf(new ColorReader().read([color ?? "white"]))), x, y };
}
