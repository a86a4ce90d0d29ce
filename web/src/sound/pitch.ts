// Note names and frequencies, in equal temperament with A4 at 440 Hz.

const names = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];
const accidentals: Record<string, number> = { "": 0, "#": 1, S: 1, B: -1, F: -1 };
const A4 = 4 * 12 + 9;

/** Takes hertz, or a note such as "c4", "4C", "c#5" or "eb3". */
export function frequency(tone: unknown): number {
  const text = String(tone).trim().toUpperCase();
  if (text !== "" && Number.isFinite(Number(text))) return Number(text);
  const [, before, letter, accidental, after] = /^(\d?)([A-G])([#SBF]?)(\d?)$/.exec(text) ?? [];
  if (!letter || (before && after)) {
    throw new RangeError(`Unknown note "${String(tone)}". Give hertz, or a note such as "c4" or "f#3".`);
  }
  const semitone = 12 * Number(before || after || 4) + names.indexOf(letter) + accidentals[accidental];
  return 440 * 2 ** ((semitone - A4) / 12);
}

/** The nearest note, such as "A4". */
export function noteName(hertz: number): string {
  const semitone = Math.max(0, Math.round(A4 + 12 * Math.log2(hertz / 440)) || 0);
  return `${names[semitone % 12]}${Math.floor(semitone / 12)}`;
}
