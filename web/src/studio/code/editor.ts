// CodeMirror, set up for pieces.
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { linter, lintKeymap, type Diagnostic as Mark } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Annotation, StateEffect, type Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import type { ApiEntry, Diagnostic } from "../../core/types.ts";
import type { ConsoleEvent } from "../../preview/port.ts";
import { apiCompletion } from "./api-completion.ts";
import { editorLook, messagesUnderLines } from "./editor-look.ts";

export interface Editor {
  text(): string;
  /** Shows text that changed elsewhere, keeping the cursor where it can. */
  show(text: string): void;
  /** Marks the line on which the running piece failed. */
  markFault(fault: ConsoleEvent | null): void;
  destroy(): void;
}

interface EditorOptions {
  text: string;
  api: ApiEntry[];
  check(text: string): Diagnostic[];
  onType(text: string): void;
}

const checkDelayMs = 250;
// Past this the diff grows coarser, rather than hold up the page.
const diffTimeoutMs = 100;
const fromElsewhere = Annotation.define<boolean>();
const faultChanged = StateEffect.define<null>();

function markOf(doc: Text, { severity, line, column, message }: Diagnostic): Mark {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return { from: Math.min(from + Math.max(column - 1, 0), to), to, severity, message };
}

/** Only the spans that differ, so that a cursor or an undo step between two of them stays put. */
const changedSpans = (old: string, next: string) =>
  diff(old, next, { timeout: diffTimeoutMs }).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: next.slice(fromB, toB),
  }));

export function createEditor(container: HTMLElement, { text, api, check, onType }: EditorOptions): Editor {
  let fault: ConsoleEvent | null = null;

  function findMarks({ state: { doc } }: EditorView): Mark[] {
    const found = check(doc.toString());
    if (fault?.line && !found.some(({ severity }) => severity === "error")) {
      found.push({ severity: "error", line: fault.line, column: fault.column ?? 1, message: fault.message });
    }
    return found.map((diagnostic) => markOf(doc, diagnostic));
  }

  // In a shadow root CodeMirror adopts its styles, and the page's own rules stay out of it.
  const root = container.attachShadow({ mode: "open" });
  const view = new EditorView({
    doc: text,
    parent: root,
    root,
    extensions: [
      lineNumbers(),
      highlightActiveLine(),
      history(),
      indentOnInput(),
      bracketMatching(),
      closeBrackets(),
      javascript(),
      apiCompletion(api),
      autocompletion({ icons: false }),
      linter(findMarks, {
        delay: checkDelayMs,
        tooltipFilter: () => [],
        needsRefresh: ({ transactions }) =>
          transactions.some(({ effects }) => effects.some((effect) => effect.is(faultChanged))),
      }),
      messagesUnderLines,
      // Tab is left alone, so that the keyboard can always leave the editor.
      keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const typed = docChanged && !transactions.some((change) => change.annotation(fromElsewhere));
        if (typed) onType(state.doc.toString());
      }),
      editorLook,
    ],
  });

  return {
    text: () => view.state.doc.toString(),
    show(source) {
      const [old, next] = [view.state.doc.toString(), view.state.toText(source).toString()];
      if (old === next) return;
      view.dispatch({
        changes: changedSpans(old, next),
        annotations: [fromElsewhere.of(true), Transaction.addToHistory.of(false)],
      });
    },
    markFault(next) {
      fault = next;
      view.dispatch({ effects: faultChanged.of(null) });
    },
    destroy: () => view.destroy(),
  };
}
