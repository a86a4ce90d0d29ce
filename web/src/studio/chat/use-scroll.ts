// Follows a growing conversation, unless the reader has scrolled up.
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const nearEndPx = 24;

export function useFollowingScroll() {
  const scroller = useRef<HTMLDivElement>(null);
  const position = useRef({ following: true, top: 0 });
  const [away, setAway] = useState(false);

  function jumpToEnd() {
    const view = scroller.current;
    if (!view) return;
    view.scrollTop = view.scrollHeight;
    position.current = { following: true, top: view.scrollTop };
    setAway(false);
  }

  /** Content that grows also opens a gap at the end, so only a move upwards lets go. */
  function noteScroll() {
    const view = scroller.current;
    if (!view) return;
    const atEnd = view.scrollHeight - view.clientHeight - view.scrollTop < nearEndPx;
    const following = atEnd || (position.current.following && view.scrollTop >= position.current.top);
    position.current = { following, top: view.scrollTop };
    setAway(!following);
  }

  useLayoutEffect(() => {
    const view = scroller.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      noteScroll();
      if (position.current.following && view.querySelector(".entry")) jumpToEnd();
    });
    for (const watched of [view, ...view.children]) observer.observe(watched);
    return () => observer.disconnect();
  }, []);

  return { scroller, away, noteScroll, jumpToEnd };
}
