import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { plural } from "../../ui/format.ts";
import { useStudio } from "../studio-context.ts";
import { EntryView } from "./entry.tsx";
import { useEntries } from "./use-entries.ts";
import { useFollowingScroll } from "./use-scroll.ts";
import { ScriptedNotice, Welcome } from "./welcome.tsx";
import { Working } from "./working.tsx";

// A long conversation opens on its last entries, and draws earlier ones as the reader nears them.
const entriesPerPage = 20;
const nearTopPx = 600;

export function Conversation({ hidden }: { hidden: boolean }) {
  const { session, state, openSheet } = useStudio();
  const { notebook } = state;
  const { entries, streams } = useEntries(session);
  const { scroller, away, noteScroll, jumpToEnd } = useFollowingScroll();

  const oldest = entries[0]?.id;
  const firstOnOpen = useMemo(() => Math.max(0, entries.length - entriesPerPage), [oldest]);
  const [reached, setReached] = useState({ oldest, first: firstOnOpen });
  const first = reached.oldest === oldest ? reached.first : firstOnOpen;
  const distanceFromEnd = useRef<number | null>(null);

  function showEarlier() {
    const view = scroller.current as HTMLElement;
    distanceFromEnd.current = view.scrollHeight - view.scrollTop;
    setReached({ oldest, first: Math.max(0, first - entriesPerPage) });
  }

  useLayoutEffect(() => {
    const view = scroller.current as HTMLElement;
    if (distanceFromEnd.current !== null) view.scrollTop = view.scrollHeight - distanceFromEnd.current;
    distanceFromEnd.current = null;
  }, [first]);

  const lastPrompt = entries.findLast(({ role }) => role === "user")?.id;
  useLayoutEffect(() => {
    if (oldest) jumpToEnd();
    else scroller.current?.scrollTo(0, 0);
  }, [oldest, lastPrompt]);

  function onScroll() {
    noteScroll();
    if (first > 0 && (scroller.current?.scrollTop ?? 0) < nearTopPx) showEarlier();
  }

  const list = useMemo(
    () =>
      entries
        .slice(first)
        .map((entry) => (
          <EntryView key={entry.id} {...{ entry, session, openSheet }} stream={streams.get(entry.id)} />
        )),
    [entries, first],
  );

  return (
    <div class="conversation" inert={hidden}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="scroller" ref={scroller} tabIndex={0} onScroll={onScroll}>
        <div class="thread">
          {notebook && entries.length === 0 && <Welcome />}
          {notebook && first === 0 && state.server.scripted && <ScriptedNotice />}
          {first > 0 && (
            <button type="button" class="outlined" onClick={showEarlier}>
              {plural(first, "earlier message")}
            </button>
          )}
          <div class="entries" role="log" aria-label="Conversation" aria-busy={state.busy}>
            {list}
          </div>
          <Working />
        </div>
      </div>
      {away && entries.length > 0 && (
        <button type="button" class="to-latest outlined" onClick={jumpToEnd}>
          Latest
        </button>
      )}
    </div>
  );
}
