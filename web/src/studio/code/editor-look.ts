// The editor in the studio's colours, with each error spelled out under its own line.
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnosticsEffect } from "@codemirror/lint";
import { StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const messagesUnderLines = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(messages, { effects, changes, newDoc }) {
    const found = effects.find((effect) => effect.is(setDiagnosticsEffect));
    if (!found) return messages.map(changes);
    const lines = found.value.map(({ from, severity, message }) =>
      Decoration.line({ attributes: { "data-message": message, "data-severity": severity } }).range(
        newDoc.lineAt(from).from,
      ),
    );
    return Decoration.set(lines, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const tint = (colour: string, percent: number) =>
  `color-mix(in srgb, var(${colour}) ${percent}%, transparent)`;
const panel = { background: "var(--raised)", color: "var(--ink)", border: "1px solid var(--line)" };
const control = { background: "var(--deep)", color: "var(--ink)", border: "1px solid var(--edge)" };

export const editorLook = [
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: "var(--pink)" },
      { tag: [tags.string, tags.regexp], color: "var(--good)" },
      { tag: [tags.number, tags.bool, tags.null], color: "var(--orange)" },
      { tag: tags.function(tags.variableName), color: "var(--blue)" },
      { tag: tags.function(tags.propertyName), color: "var(--blue)" },
      { tag: tags.comment, color: "var(--muted)" },
    ]),
  ),
  EditorView.theme({
    "&": { height: "100%", fontSize: "var(--code-size)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", fontVariantLigatures: "none", lineHeight: "1.6" },
    ".cm-content": { padding: "12px 0", caretColor: "var(--pink)" },
    ".cm-content ::selection": { background: tint("--orange", 35) },
    ".cm-gutters": { background: "none", color: "var(--muted)", border: "none", padding: "0 4px 0 8px" },
    ".cm-line": { paddingLeft: "calc(4ch + 6px)", textIndent: "-4ch" },
    ".cm-activeLine": { background: "none" },
    "&.cm-focused .cm-activeLine": { background: tint("--edge", 14) },
    "&.cm-focused .cm-matchingBracket": { background: tint("--orange", 25) },
    ".cm-line[data-message]::after": {
      content: "attr(data-message)",
      display: "block",
      // A margin would escape the line's measured height, and push it off its number.
      padding: "2px 8px",
      marginLeft: "-4ch",
      textIndent: "0",
      borderLeft: "2px solid",
      color: "var(--bad)",
    },
    ".cm-line[data-severity=warning]::after": { color: "var(--orange)" },
    ".cm-tooltip, .cm-panels": panel,
    ".cm-textfield, .cm-button": control,
    ".cm-panel.cm-search [name=close]": { color: "var(--ink)" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--mono)" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--pink)", color: "var(--deep)" },
    ".cm-completionInfo": { fontFamily: "var(--sans)" },
  }),
];
