import type { PixelBuffer } from "../types.ts";
import { fieldsOf, numberOr } from "../values.ts";
import { CELL_HEIGHT, fontNamed } from "./font.ts";
import { type Letter, lettersOf, linesOf, stringOf, widthOf } from "./layout.ts";
import { place } from "./placement.ts";

const widest = (lines: Letter[][]) => lines.reduce((width, line) => Math.max(width, widthOf(line)), 0);

function layOut(value: unknown, typeface: unknown, room = Infinity, wordWrap = true): Letter[][] {
  return linesOf(lettersOf(stringOf(value), fontNamed(typeface)), room, wordWrap);
}

const charactersOf = (line: Letter[]) => line.map(({ character }) => character).join("");

/** The text without its inline colours. */
export const plainText = (value: unknown) => layOut(value, undefined).map(charactersOf).join(" ");

export const textWidth = (value: unknown, typeface?: unknown) => widest(layOut(value, typeface));

/** The API's `text`: what `write` would cover. */
export function createText(screen: PixelBuffer) {
  return {
    width: textWidth,
    height: () => CELL_HEIGHT,
    box(
      value: unknown,
      at?: unknown,
      bounds?: unknown,
      scale?: unknown,
      wordWrap = true,
      typeface?: unknown,
    ) {
      const pos = fieldsOf(at);
      const size = numberOr(scale, 1) * numberOr(pos.size, 1);
      const lines = layOut(value, typeface, (numberOr(bounds, 0) || Infinity) / size, wordWrap);
      const lineHeight = (fontNamed(typeface).height + 1) * size;
      const [width, height] = [widest(lines) * size, lines.length * lineHeight];
      const x = Math.floor(place(pos, "x", width, screen.width)) || 0;
      const y = Math.floor(place(pos, "y", height, screen.height)) || 0;
      return { pos: { ...pos }, box: { x, y, width, height }, lines: lines.map(charactersOf), lineHeight };
    },
  };
}
