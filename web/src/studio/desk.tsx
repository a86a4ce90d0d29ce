// The working side of the page: conversation, code or history, over the composer.
import { useState } from "preact/hooks";
import { Composer } from "./chat/composer.tsx";
import { Conversation } from "./chat/conversation.tsx";
import { CodePane } from "./code/code-pane.tsx";
import { History } from "./code/history.tsx";
import { useStudio } from "./studio-context.ts";

const tabs = ["Conversation", "Code", "History"] as const;
type Tab = (typeof tabs)[number];

const arrowSteps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function Tabs({ current, onChoose }: { current: Tab; onChoose(tab: Tab): void }) {
  function onKeyDown(event: KeyboardEvent) {
    const step = arrowSteps[event.key];
    if (!step) return;
    const next = tabs[(tabs.indexOf(current) + step + tabs.length) % tabs.length] as Tab;
    onChoose(next);
    document.getElementById(`tab-${next}`)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label="Views of the notebook" onKeyDown={onKeyDown}>
      {tabs.map((tab) => (
        <button
          key={tab}
          type="button"
          role="tab"
          id={`tab-${tab}`}
          aria-controls="pane"
          aria-selected={tab === current}
          tabIndex={tab === current ? 0 : -1}
          onClick={() => onChoose(tab)}
        >
          {tab}
        </button>
      ))}
    </div>
  );
}

export function Desk() {
  const { notebook } = useStudio().state;
  const [tab, setTab] = useState<Tab>("Conversation");
  return (
    <div class="desk" data-tab={tab}>
      <Tabs current={tab} onChoose={setTab} />
      <div class="pane" id="pane" role="tabpanel" aria-labelledby={`tab-${tab}`}>
        <Conversation hidden={tab !== "Conversation"} />
        {notebook && <CodePane key={notebook.id} notebook={notebook} hidden={tab !== "Code"} />}
        {notebook && tab === "History" && <History key={`history ${notebook.id}`} notebook={notebook} />}
      </div>
      <Composer onSend={() => setTab("Conversation")} />
    </div>
  );
}
