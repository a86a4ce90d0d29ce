// Files on their way out of the page and into it.
import type { Session } from "../core/types.ts";

const urlLifetimeMs = 60_000;
// The core has the real limits. This one keeps a dropped film from being read into memory to meet them.
const maxReadMiB = 256;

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
  for (const file of files) {
    if (file.size > maxReadMiB * 2 ** 20) {
      throw new Error(`${file.name} was not imported: it is larger than ${maxReadMiB} MiB.`);
    }
    await session.importNotebook(await file.text(), file.name);
  }
}
