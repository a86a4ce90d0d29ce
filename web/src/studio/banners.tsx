// Troubles that concern the whole page, each with its next step.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { plural } from "../ui/format.ts";
import { IconButton } from "../ui/icon.tsx";
import { saveAllNotebooks } from "./files.ts";
import { pageNote } from "./page-note.ts";
import { useStudio } from "./studio-context.ts";

function Banner({ text, children }: { text: string; children: ComponentChildren }) {
  return (
    <div class="banner row" role="alert">
      <p class="grow">{text}</p>
      <div class="row wrap">{children}</div>
    </div>
  );
}

/** Damaged values stay in the store, so the page remembers how many it has told of. */
function DamageBanner({ count, handle }: { count: number; handle: string }) {
  const told = pageNote(() => localStorage, `damage-told.${handle}`);
  const [dismissed, setDismissed] = useState(() => Number(told.read()));
  if (count <= dismissed) return null;

  function dismiss() {
    told.keep(String(count));
    setDismissed(count);
  }

  return (
    <Banner
      text={`This browser held ${plural(count, "damaged value")}, now set aside untouched. Whatever could be read has opened.`}
    >
      <IconButton icon="close" label="Dismiss" onClick={dismiss} />
    </Banner>
  );
}

/** `problem` is the last command's failure. */
export function Banners({ problem, onDismiss }: { problem: string; onDismiss(): void }) {
  const { session, state, attempt, openSheet } = useStudio();
  const { storage, notebook } = state;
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
          {storage.problem.code === "storage_full" && (
            <button type="button" class="outlined" onClick={() => openSheet("notebooks")}>
              Make room
            </button>
          )}
        </Banner>
      )}
      {storage.damaged > 0 && state.handle && <DamageBanner count={storage.damaged} handle={state.handle} />}
      {problem && (
        <Banner text={problem}>
          <IconButton icon="close" label="Dismiss" onClick={onDismiss} />
        </Banner>
      )}
    </div>
  );
}
