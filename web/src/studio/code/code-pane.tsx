// Loads the editor when it is first wanted, and links it to the open notebook.
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLoaded } from "../../ui/use-loaded.ts";
import { type OpenNotebook, useStudio } from "../studio-context.ts";
import { linkText, type TextLink } from "../text-link.ts";
import { ProblemLine } from "../use-action.tsx";
import type { Editor } from "./editor.ts";

export function CodePane({ notebook, hidden }: { notebook: OpenNotebook; hidden: boolean }) {
  // Once opened it stays, with its cursor and its undo history.
  const [opened, setOpened] = useState(false);
  useLayoutEffect(() => {
    if (!hidden) setOpened(true);
  }, [hidden]);
  return (
    <div class="code-pane" inert={hidden}>
      {opened && <LinkedEditor notebook={notebook} />}
    </div>
  );
}

function LinkedEditor({ notebook }: { notebook: OpenNotebook }) {
  const { session, state, attempt } = useStudio();
  const { value: module, error } = useLoaded(() => import("./editor.ts"), []);
  const container = useRef<HTMLDivElement>(null);
  const [parts, setParts] = useState<{ editor: Editor; link: TextLink }>();
  const text = notebook.draft ?? notebook.source;

  useLayoutEffect(() => {
    if (!module || !container.current) return;
    const link = linkText({
      read() {
        const open = session.state().notebook;
        return open?.id === notebook.id ? (open.draft ?? open.source) : editor.text();
      },
      write: (source) => session.typeSource(source),
      show: (source) => editor.show(source),
    });
    const editor: Editor = module.createEditor(container.current, {
      text,
      api: session.pieceAPI(),
      check: (source) => session.checkSource(source),
      onType: (source) => attempt(() => link.push(source)),
    });
    setParts({ editor, link });
    // Waiting for the next render would let a keystroke send back the text from before a change by the
    // model or by another window.
    const unsubscribe = session.on(({ type }) => (type === "entry" || type === "entries") && link.pull());
    return () => {
      unsubscribe();
      editor.destroy();
    };
  }, [module]);

  useLayoutEffect(() => parts?.link.pull(), [parts, text]);

  const fault = state.preview.showing === "old" ? null : state.preview.error;
  useEffect(() => parts?.editor.markFault(fault), [parts, fault?.message, fault?.line]);

  return (
    <>
      <ProblemLine
        message={error && "The editor did not load. Check the connection, then reload the page."}
      />
      <div class="editor" ref={container} />
    </>
  );
}
