import { render } from "preact";
import { useMemo } from "preact/hooks";
import type { Entry, Session } from "../../core/types.ts";
import { CopyButton } from "../../ui/copy-button.tsx";
import { plural } from "../../ui/format.ts";
import { element, Mount } from "../mount.tsx";
import type { Studio } from "../studio-context.ts";

/** `html` comes from the core, which escapes whatever the model wrote. */
function finishedReply(html: string): HTMLElement {
  const reply = element("div", "prose");
  reply.innerHTML = html;
  for (const block of reply.querySelectorAll("pre")) {
    const wrapper = element("div", "code-block");
    render(<CopyButton text={block.textContent ?? ""} label="Copy" />, wrapper);
    block.before(wrapper);
    wrapper.append(block);
  }
  return reply;
}

function Reply({ text, session }: { text: string; session: Session }) {
  return <Mount node={useMemo(() => finishedReply(session.renderMarkdown(text)), [text])} />;
}

const moneyCodes = ["insufficient_credit", "held", "turn_budget", "daily_cap", "free_ceiling"];

interface EntryProps extends Pick<Studio, "session" | "openSheet"> {
  entry: Entry;
  /** The element that a running reply streams into. */
  stream?: HTMLElement;
}

export function EntryView({ entry, stream, session, openSheet }: EntryProps) {
  const { role, text, status, cost, revision, code = "" } = entry;
  const facts = [
    status === "running" ? "" : status,
    cost === undefined ? "" : plural(cost, "braincell"),
  ].filter(Boolean);
  return (
    <div class={`entry ${role}`} data-status={status}>
      {role !== "assistant" && (
        <p>
          {role === "user" && <span class="unseen">You: </span>}
          {revision !== undefined && <span class="revision-tag">r{revision}</span>}
          {text}
        </p>
      )}
      {role === "assistant" &&
        (stream && status === "running" ? <Mount node={stream} /> : <Reply {...{ text, session }} />)}
      {facts.length > 0 && <p class="label">{facts.join(" · ")}</p>}
      {role === "error" && moneyCodes.includes(code) && (
        <button type="button" class="outlined" onClick={() => openSheet("braincells")}>
          Balance and budget
        </button>
      )}
    </div>
  );
}
