import type { Raster } from "../draw/raster.ts";
import { type Arguments, type Fields, fieldsOf, isList, isObject, numberOr, randomBelow } from "../values.ts";
import { type Font, fontNamed } from "./font.ts";
import { type Letter, lettersOf, linesOf, stringOf, widthOf } from "./layout.ts";
import { drawGlyph, drawPatch, type Lettering } from "./lettering.ts";
import { place } from "./placement.ts";

/** Laying out a character costs about as much as inking this many pixels. */
const CHARACTER_COST = 100;
/** How far AC lowers text that has newlines and no bounds. */
const NEWLINE_DROP = 2;

function readArguments([, second, third, fourth, fifth, sixth]: Arguments): { pos: Fields; options: Fields } {
  if (isObject(second) || (second === undefined && typeof third !== "number")) {
    const pos = isList(second) ? { x: second[0], y: second[1] } : fieldsOf(second);
    return { pos, options: { bg: third, bounds: fourth, wordWrap: fifth, typeface: sixth } };
  }
  const options =
    isObject(fourth) && !isList(fourth) ? fourth : { bg: fourth, bounds: fifth, wordWrap: sixth };
  return { pos: { x: second, y: third, rotation: options.rotation }, options };
}

export function write(raster: Raster, args: Arguments): void {
  const text = stringOf(args[0]);
  if (text === "") return;
  raster.budget.spendPixels(CHARACTER_COST * text.length);
  const { pos: given, options } = readArguments(args);
  const font = fontNamed(options.typeface);
  const letters = lettersOf(text, font);
  const bounds = numberOr(options.bounds, 0);
  const stacked = bounds <= 0 && text.includes("\n");
  // As on AC, coloured text with newlines loses its size and centring.
  const pos = stacked && letters.some(({ color }) => color) ? { x: given.x ?? 0, y: given.y ?? 0 } : given;
  const size = numberOr(pos.size, 1);
  if (size <= 0) return;

  const lines = linesOf(letters, bounds > 0 ? bounds / size : Infinity, options.wordWrap !== false);
  const lineHeight = (stacked ? font.height : font.height + 1) * size;
  const [unsaidX, unsaidY] = pos.center ? [0, 0] : [randomBelow(raster.width), randomBelow(raster.height)];
  const blockTop = numberOr(place(pos, "y", lines.length * lineHeight, raster.height), unsaidY);
  const leftOf = (width: number) =>
    Math.floor(numberOr(place(pos, "x", width, raster.width), unsaidX)) + raster.panX;
  const top = Math.floor(blockTop) + (stacked ? NEWLINE_DROP : 0) + raster.panY;
  const style: Lettering = {
    size,
    thickness: numberOr(pos.thickness, 1),
    rotation: numberOr(pos.rotation, 0) % 360,
    pivot: {
      x: leftOf(0),
      y: Math.floor(numberOr(place(pos, "y", 0, raster.height), unsaidY)) + raster.panY,
    },
  };
  const hasBackground = options.bg !== undefined && options.bg !== null && options.bg !== false;
  const background = hasBackground ? raster.colors.read([options.bg]) : undefined;

  for (const [index, line] of lines.entries()) {
    const width = widthOf(line) * size;
    const [x, y] = [leftOf(width), Math.floor(top + index * lineHeight)];
    const height = Math.floor(top + (index + 1) * lineHeight) - y;
    const beyond = y - style.thickness >= raster.bottom || y + height + style.thickness < raster.top;
    if (beyond && style.rotation === 0) continue;
    if (background !== undefined)
      raster.withInk(background, () => drawPatch(raster, x, y, Math.ceil(width), height, style));
    drawLine(raster, font, line, x, y, style);
  }
}

function drawLine(
  raster: Raster,
  font: Font,
  line: Letter[],
  left: number,
  y: number,
  style: Lettering,
): void {
  const { ink } = raster;
  let x = left;
  let colorInUse: Arguments | undefined;
  for (const { character, advance, color } of line) {
    if (color !== colorInUse) raster.setInk(color ? raster.colors.read(color) : ink);
    colorInUse = color;
    drawGlyph(raster, font.glyph(character), x, y, style);
    x += advance * style.size;
  }
  raster.setInk(ink);
}
