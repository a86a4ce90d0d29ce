// The conversation, as the session's events build it.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Entry, Session } from "../../core/types.ts";
import { applyPatches } from "../../reply/patch.ts";
import { element } from "../mount.tsx";

/** `streams` holds an element for each running reply. Deltas patch it directly, with no render. */
export function useEntries(session: Session): { entries: Entry[]; streams: Map<string, HTMLElement> } {
  const [entries, setEntries] = useState(() => session.entries());
  const streams = useMemo(() => new Map<string, HTMLElement>(), [session]);

  useLayoutEffect(
    () =>
      session.on((event) => {
        if (event.type === "entries") setEntries(session.entries());
        if (event.type === "delta") {
          const stream = streams.get(event.entryId);
          if (stream) applyPatches(stream, event.patches);
        }
        if (event.type === "entry") {
          const { entry } = event;
          if (entry.role !== "assistant" || entry.status !== "running") streams.delete(entry.id);
          else if (!streams.has(entry.id)) streams.set(entry.id, element("div", "prose"));
          setEntries((earlier) => {
            const index = earlier.findLastIndex(({ id }) => id === entry.id);
            return index < 0 ? [...earlier, entry] : earlier.with(index, entry);
          });
        }
      }),
    [session],
  );
  return { entries, streams };
}
