// Files on their way out of the page and into it.
import type { Session } from "../core/types.ts";

const urlLifetimeMs = 60_000;

export function saveFile(name: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), urlLifetimeMs);
}

export const saveSource = (slug: string, source: string): void =>
  saveFile(`${slug}.mjs`, source, "text/javascript");

export async function saveAllNotebooks(session: Session): Promise<void> {
  saveFile("aesel-notebooks.json", await session.exportAll(), "application/json");
}

export async function importFiles(session: Session, files: File[]): Promise<void> {
  for (const file of files) await session.importNotebook(await file.text(), file.name);
}
