// Troubles that concern the whole page, each with its next step.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../ui/format.ts";
import { IconButton } from "../ui/icon.tsx";
import { saveAllNotebooks } from "./files.ts";
import { useStudio } from "./studio-context.ts";

function Banner({ text, children }: { text: string; children: ComponentChildren }) {
  return (
    <div class="banner row" role="alert">
      <p class="grow">{text}</p>
      <div class="row wrap">{children}</div>
    </div>
  );
}

/** `problem` is the last command's failure. */
export function Banners({ problem, onDismiss }: { problem: string; onDismiss(): void }) {
  const { session, state, attempt, openSheet } = useStudio();
  const { storage, notebook } = state;
  const [damageSeen, setDamageSeen] = useState(0);
  if (!notebook) return <div />;
  return (
    <div>
      {state.account === "unavailable" && (
        <Banner text={state.accountProblem?.message ?? "The server is not answering."}>
          <button type="button" class="outlined" onClick={() => attempt(() => session.restore())}>
            Try again
          </button>
        </Banner>
      )}
      {storage.problem && (
        <Banner text={storage.problem.message}>
          <button type="button" class="outlined" onClick={() => attempt(() => saveAllNotebooks(session))}>
            Export all
          </button>
          <button type="button" class="outlined" onClick={() => openSheet("notebooks")}>
            Make room
          </button>
        </Banner>
      )}
      {storage.damaged > damageSeen && (
        <Banner
          text={`This browser held ${plural(storage.damaged, "damaged value")}, now set aside untouched. The rest of your work opened as usual.`}
        >
          <IconButton icon="close" label="Dismiss" onClick={() => setDamageSeen(storage.damaged)} />
        </Banner>
      )}
      {problem && (
        <Banner text={problem}>
          <IconButton icon="close" label="Dismiss" onClick={onDismiss} />
        </Banner>
      )}
    </div>
  );
}
