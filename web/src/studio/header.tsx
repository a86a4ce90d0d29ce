import { count } from "../ui/format.ts";
import { Icon, IconButton, Wordmark } from "../ui/icon.tsx";
import { useStudio } from "./studio-context.ts";

export function Header() {
  const { session, state, attempt, openSheet } = useStudio();
  const { notebook, credits, handle } = state;
  return (
    <header class="header row">
      <h1>
        <Wordmark />
      </h1>
      <button
        type="button"
        class="notebook-button"
        title="Notebooks"
        disabled={!notebook}
        onClick={() => openSheet("notebooks")}
      >
        <Icon name="notebooks" />
        <span class="unseen">Notebooks: </span>
        <span class="one-line">{notebook?.title}</span>
      </button>
      <IconButton
        icon="plus"
        label="New piece"
        disabled={!notebook}
        onClick={() => attempt(() => session.newPiece())}
      />
      <span class="grow" />
      {credits && (
        <button type="button" class="balance" onClick={() => openSheet("braincells")}>
          <b>{count(credits.remaining + credits.purchased)}</b>
          <span class="wide-only"> braincells</span>
        </button>
      )}
      {handle && (
        <button type="button" class="handle" title="Account" onClick={() => openSheet("account")}>
          <span class="one-line">@{handle}</span>
        </button>
      )}
    </header>
  );
}
