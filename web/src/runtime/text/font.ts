import { accents6x10, strips6x10 } from "./glyphs-6x10.ts";
import { stripsSmall } from "./glyphs-small.ts";

export interface Glyph {
  /** From the top of the cell. Bit 0 of a row is its leftmost pixel. */
  rows: number[];
  advance: number;
}

export const CELL_WIDTH = 6;
export const CELL_HEIGHT = 10;

const MISSING = "\uFFFD";
const CEDILLA = "\u0327";
const invisible = /[\r\p{Cf}\p{Mn}]/u;
/** Each group's first character stands in for the others. */
const lookalikes = [" \t\u00A0", "-–—−", "'‘’´", '"“”¨', "#♯", "♪♫", "♥❤♡", "★☆", "✓✔", "▶►▸", "◀◄◂", "×✕✗"];

function readStrip(strip: string): [string, Glyph][] {
  const [characters, ...lines] = strip.split("\n");
  const pictures = lines.map((line) => line.split(" "));
  return [...characters].map((character, i) => {
    const rows = pictures.map((line) =>
      [...line[i]].reduce((bits, dot, x) => bits | (Number(dot === "#") << x), 0),
    );
    return [character, { rows: [0, ...rows], advance: pictures[0][i].length + 1 }];
  });
}

/** A bitmap font. Its strips are read on first use, since many pieces write nothing. */
export class Font {
  private glyphs: Map<string, Glyph> | undefined;

  constructor(
    readonly height: number,
    private readonly spaceWidth: number,
    private readonly strips: string[],
    private readonly accents?: string,
  ) {}

  glyph(character: string): Glyph {
    this.glyphs ??= new Map([
      [" ", { rows: [], advance: this.spaceWidth }],
      ...this.strips.flatMap(readStrip),
    ]);
    let glyph = this.glyphs.get(character);
    if (!glyph) {
      glyph = this.derive(character, this.glyphs);
      this.glyphs.set(character, glyph);
    }
    return glyph;
  }

  width(text: string): number {
    let width = 0;
    for (const character of text) width += this.glyph(character).advance;
    return width;
  }

  private derive(character: string, glyphs: Map<string, Glyph>): Glyph {
    if (invisible.test(character)) return { rows: [], advance: 0 };
    const [letter, mark] =
      lookalikes.find((group) => group.includes(character))?.[0] ?? character.normalize("NFD");
    const base = glyphs.get(letter) ?? this.glyph(MISSING);
    const accent = this.accents && readStrip(this.accents).find(([name]) => name === mark)?.[1];
    if (!accent || !glyphs.has(letter)) return base;

    const marks = accent.rows.slice(1);
    if (mark === CEDILLA) return { ...base, rows: [...base.rows.slice(0, 8), ...marks] };
    // A capital gives up two rows, which leaves the same room above it as a small letter has.
    const isCapital = letter !== letter.toLowerCase();
    const body = isCapital ? [1, 3, 4, 5, 7].map((row) => base.rows[row]) : base.rows.slice(3);
    return { ...base, rows: [...marks, 0, ...body] };
  }
}

const standard = new Font(CELL_HEIGHT, CELL_WIDTH, strips6x10, accents6x10);
const small = new Font(7, 3, stripsSmall);

export const fontNamed = (typeface: unknown) => (typeface === "MatrixChunky8" ? small : standard);
