// Small things that the page remembers for itself, outside any notebook.

/** `area` is a function because naming a denied storage throws. There the note is simply not kept. */
export function pageNote(area: () => Storage, name: string) {
  const key = `aesel.${name}`;
  return {
    read(): string {
      try {
        return area().getItem(key) ?? "";
      } catch {
        return "";
      }
    },
    keep(text: string): void {
      try {
        if (text) area().setItem(key, text);
        else area().removeItem(key);
      } catch {}
    },
  };
}
