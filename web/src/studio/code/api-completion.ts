// Completes the names of the piece API: `circle` anywhere, and `randInt` after `num.`.
import { type CompletionContext, ifNotIn } from "@codemirror/autocomplete";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import type { ApiEntry } from "../../core/types.ts";

const notCode = ["String", "TemplateString", "LineComment", "BlockComment"];

export function apiCompletion(api: ApiEntry[]) {
  const optionsUnder = (prefix: string) =>
    api
      .filter(({ name }) => name.startsWith(prefix))
      .map(({ name, signature, summary }) => ({
        label: name.slice(prefix.length),
        detail: signature.startsWith(name) ? signature.slice(name.length) : signature,
        info: summary,
      }));

  function complete(context: CompletionContext) {
    const [word = "", owner] = (context.matchBefore(/[\w.]+/)?.text ?? "").split(".").reverse();
    const members = owner ? optionsUnder(`${owner}.`) : [];
    if (members.length === 0 && !context.explicit && !/^[a-z]/i.test(word)) return null;
    const options = members.length > 0 ? members : optionsUnder("");
    return { from: context.pos - word.length, options, validFor: /^\w*$/ };
  }

  return javascriptLanguage.data.of({ autocomplete: ifNotIn(notCode, complete) });
}
