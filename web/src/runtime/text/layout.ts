// Turns what a piece writes into lines of glyphs.
import { isColorName } from "../draw/color.ts";
import { limits, overLimit } from "../limits.ts";
import type { Arguments } from "../values.ts";
import type { Font } from "./font.ts";

export interface Letter {
  character: string;
  advance: number;
  /** The `ink` arguments of the inline colour in force. */
  color: Arguments | undefined;
}

const channelList = /^\s*[\d.]+(\s*,\s*[\d.]+){2,3}\s*$/;

export function stringOf(value: unknown): string {
  if (value === null || value === undefined) return "";
  const text = typeof value === "object" ? JSON.stringify(value) : String(value);
  if (text.length > limits.textLength) throw overLimit("A text is too long", limits.textLength, "characters");
  return text;
}

/** Only a colour between two backslashes is a code, so pictures made of slashes survive. */
export function lettersOf(text: string, font: Font): Letter[] {
  const letters: Letter[] = [];
  let color: Arguments | undefined;
  const add = (plain: string) => {
    for (const character of plain) letters.push({ character, advance: font.glyph(character).advance, color });
  };
  const parts = text.split("\\");
  add(parts[0]);
  for (let i = 1; i < parts.length; i++) {
    const code = parts[i];
    const isChannels = channelList.test(code);
    if (i === parts.length - 1 || !(isChannels || code === "reset" || isColorName(code))) {
      add(`\\${code}`);
      continue;
    }
    color = code === "reset" ? undefined : isChannels ? code.split(",").map(Number) : [code];
    add(parts[++i]);
  }
  return letters;
}

export const widthOf = (line: Letter[]) => line.reduce((width, letter) => width + letter.advance, 0);

/** Breaks at newlines and before `room` is passed: between words if `wordWrap`, and inside one that cannot fit. */
export function linesOf(letters: Letter[], room: number, wordWrap: boolean): Letter[][] {
  const lines: Letter[][] = [];
  let line: Letter[] = [];
  let width = 0;
  for (const letter of letters) {
    const full = line.length > 0 && width + letter.advance > room;
    if (letter.character === "\n" || (full && wordWrap && letter.character === " ")) {
      lines.push(line);
      [line, width] = [[], 0];
      continue;
    }
    if (full) {
      const space = wordWrap ? line.findLastIndex(({ character }) => character === " ") : -1;
      lines.push(space > 0 ? line.slice(0, space) : line);
      line = space > 0 ? line.slice(space + 1) : [];
      width = widthOf(line);
    }
    line.push(letter);
    width += letter.advance;
  }
  lines.push(line);
  return lines;
}
