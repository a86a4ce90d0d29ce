import { Icon } from "../../ui/icon.tsx";
import { useStudio } from "../studio-context.ts";
import { Approvals } from "./approvals.tsx";
import { AutoPublishNotice } from "./auto-publish.tsx";
import { ModelChoice } from "./model-choice.tsx";
import { usePrompt } from "./use-prompt.ts";

// Safari reports the Enter that confirms an IME candidate with this code, and `isComposing` false.
const imeKeyCode = 229;

const sendsPrompt = (event: KeyboardEvent) =>
  event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== imeKeyCode;

export function Composer({ onSend }: { onSend(): void }) {
  const { session, state, attempt } = useStudio();
  const { notebook, busy } = state;
  const { field, change, send } = usePrompt(onSend);

  function onButton(event: MouseEvent) {
    if (!busy) send();
    // The second half of a double click on Send would land on Stop.
    else if (event.detail < 2) attempt(() => session.stop());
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
          <button type="button" class="primary" disabled={!notebook} onClick={onButton}>
            {busy ? "Stop" : "Send"}
            <Icon name={busy ? "stop" : "send"} />
          </button>
        </div>
      </div>
    </div>
  );
}
