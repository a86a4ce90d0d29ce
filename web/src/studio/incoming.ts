// Work that arrives from outside the page: a dropped file, or a Remix link.
import { useEffect, useState } from "preact/hooks";
import { importFiles } from "./files.ts";
import type { Studio } from "./studio-context.ts";

/** Imports files dropped anywhere on the page. True while some hover over it. */
export function useFileDrop({ session, attempt, openSheet }: Studio): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    const onFiles = (type: "dragover" | "dragleave" | "drop", handle: (event: DragEvent) => void) =>
      addEventListener(
        type,
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          // Otherwise the editor would paste the file's text as well.
          event.stopPropagation();
          handle(event);
        },
        { signal: listening.signal, capture: true },
      );
    onFiles("dragover", () => setHovering(true));
    onFiles("dragleave", (event) => setHovering(event.relatedTarget !== null));
    onFiles("drop", (event) => {
      const files = [...(event.dataTransfer?.files ?? [])];
      setHovering(false);
      openSheet(null);
      attempt(() => importFiles(session, files));
    });
    return () => listening.abort();
  }, [session]);
  return hovering;
}

export function useRemixLink({ session, state, attempt }: Studio): void {
  const ready = state.account === "ready";
  useEffect(() => {
    const url = new URL(location.href);
    const piece = url.searchParams.get("remix");
    if (!ready || !piece) return;
    // A reload must not make a second copy.
    url.searchParams.delete("remix");
    history.replaceState(null, "", url);
    attempt(() => session.remix(piece));
  }, [ready]);
}
