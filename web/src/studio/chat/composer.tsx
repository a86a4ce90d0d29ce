import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Icon } from "../../ui/icon.tsx";
import { useStudio } from "../studio-context.ts";
import { linkText } from "../text-link.ts";
import { Approvals } from "./approvals.tsx";
import { AutoPublishNotice } from "./auto-publish.tsx";
import { earlyText } from "./early-text.ts";
import { ModelChoice } from "./model-choice.tsx";

// Safari reports the Enter that confirms an IME candidate with this code, and `isComposing` false.
const imeKeyCode = 229;

const sendsPrompt = (event: KeyboardEvent) =>
  event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== imeKeyCode;

export function Composer({ onSend }: { onSend(): void }) {
  const { session, state, attempt } = useStudio();
  const { notebook, busy } = state;
  const field = useRef<HTMLTextAreaElement>(null);
  const linked = useRef(false);
  // The core keeps a prompt as unsent until its turn begins, but the field empties at once.
  const sending = useRef<string>(null);

  function show(text: string) {
    const input = field.current;
    if (!input) return;
    if (input.value !== text) input.value = text;
    // An unseen twin of the text gives the field its height.
    input.parentElement?.setAttribute("data-text", text);
  }

  const link = useMemo(
    () =>
      linkText({
        read() {
          const text = session.state().notebook?.composer ?? "";
          return text === sending.current ? "" : text;
        },
        write: (text) => session.setComposer(text),
        show,
      }),
    [session, notebook?.id],
  );

  function change(text: string) {
    sending.current = null;
    show(text);
    if (linked.current) attempt(() => link.push(text));
    else earlyText.keep(text);
  }

  useLayoutEffect(() => {
    show(earlyText.read());
    if (matchMedia("(pointer: fine)").matches && top === self) field.current?.focus();
  }, []);

  useLayoutEffect(() => {
    if (linked.current) return link.pull();
    if (!notebook) return;
    linked.current = true;
    const typed = field.current?.value;
    if (typed) change(notebook.composer ? `${notebook.composer}\n${typed}` : typed);
    else link.pull();
    earlyText.keep("");
  }, [link, notebook?.composer]);

  async function send() {
    const text = field.current?.value ?? "";
    if (!notebook || busy || !text.trim()) return;
    onSend();
    sending.current = text;
    show("");
    await attempt(async () => {
      try {
        await session.ask(text);
      } catch (error) {
        const now = session.state().notebook;
        // A turn that began tells of its own failure, in the conversation.
        if (now?.id !== notebook.id || now.turns > notebook.turns) return;
        change([text, field.current?.value].filter(Boolean).join("\n"));
        throw error;
      } finally {
        sending.current = null;
        link.pull();
      }
    });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && busy && !event.isComposing) attempt(() => session.stop());
    if (!sendsPrompt(event)) return;
    event.preventDefault();
    send();
  }

  return (
    <div class="composer">
      <Approvals />
      {notebook?.turns === 0 && <AutoPublishNotice notebook={notebook} />}
      <div class="prompt-box">
        <div class="prompt-field">
          <textarea
            ref={field}
            id="prompt"
            rows={1}
            aria-label="Prompt"
            placeholder={notebook?.turns ? "What should change?" : "Describe a piece…"}
            enterkeyhint="send"
            onInput={(event) => change(event.currentTarget.value)}
            onKeyDown={onKeyDown}
          />
        </div>
        <div class="prompt-foot row">
          <div class="grow row">{notebook && <ModelChoice notebook={notebook} />}</div>
          <button
            type="button"
            class="primary"
            disabled={!notebook}
            onClick={busy ? () => attempt(() => session.stop()) : send}
          >
            {busy ? "Stop" : "Send"}
            <Icon name={busy ? "stop" : "send"} />
          </button>
        </div>
      </div>
    </div>
  );
}
