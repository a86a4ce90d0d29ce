import { useRef, useState } from "preact/hooks";
import type { State } from "../../core/types.ts";
import { plural } from "../../ui/format.ts";
import { useLoaded } from "../../ui/use-loaded.ts";
import { importFiles, saveAllNotebooks, saveFile } from "../files.ts";
import { takeFocus } from "../mount.tsx";
import { type OpenNotebook, useStudio } from "../studio-context.ts";
import { useAction } from "../use-action.tsx";
import { type Listed, NotebookCard } from "./notebook-card.tsx";

function StorageNote({ storage: { used, capacity, damaged } }: Pick<State, "storage">) {
  return (
    <section class="storage-note stack" aria-label="Storage">
      <p class="muted small">
        Notebooks are kept in this browser, on this device only. Nothing syncs or backs them up, and Safari
        erases a site’s data after seven days without a visit. Export them to keep a copy.
      </p>
      {capacity > 0 && (
        <label class="row label">
          <meter class="grow" value={used} max={capacity} />
          Storage {Math.ceil((used / capacity) * 100)}% full
          {damaged > 0 && `, ${plural(damaged, "damaged value")} set aside`}
        </label>
      )}
    </section>
  );
}

export function Notebooks({ notebook }: { notebook: OpenNotebook }) {
  const { session, state, openSheet } = useStudio();
  const { run, problem } = useAction();
  const [query, setQuery] = useState("");
  const [deleted, setDeleted] = useState<Listed[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  const { value: found } = useLoaded(
    async () => (query.trim() ? new Set(await session.searchNotebooks(query)) : undefined),
    [query, state.notebooks.length],
  );
  const listed = state.notebooks.filter(({ id }) => !found || found.has(id));

  const runAndClose = (command: () => Promise<unknown>) =>
    run(async () => {
      await command();
      openSheet(null);
    });

  async function remove(item: Listed) {
    await session.deleteNotebook(item.id);
    setDeleted((earlier) => [...earlier, item]);
  }

  async function undo(item: Listed) {
    await session.undeleteNotebook(item.id);
    setDeleted((earlier) => earlier.filter((other) => other !== item));
  }

  function importPicked({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    const files = [...(input.files ?? [])];
    // Otherwise the same file could not be picked twice.
    input.value = "";
    runAndClose(() => importFiles(session, files));
  }

  async function exportOpen() {
    saveFile(`${notebook.slug}.aesel.json`, await session.exportNotebook(), "application/json");
  }

  const lastDeleted = deleted.at(-1);
  return (
    <>
      <div class="row wrap">
        <input
          type="search"
          class="search grow"
          aria-label="Search notebooks"
          placeholder="Search words or code"
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <button type="button" class="primary" onClick={() => runAndClose(() => session.newPiece())}>
          New piece
        </button>
        <button type="button" class="outlined" onClick={() => picker.current?.click()}>
          Import
        </button>
        <button type="button" class="outlined" onClick={() => run(exportOpen)}>
          Export this one
        </button>
        <button type="button" class="outlined" onClick={() => run(() => saveAllNotebooks(session))}>
          Export all
        </button>
        <input ref={picker} type="file" accept=".json,.mjs,.js" multiple hidden onChange={importPicked} />
      </div>
      {problem}
      {lastDeleted && (
        <p class="undo row" role="status">
          <span class="grow one-line">Deleted “{lastDeleted.title}”</span>
          <button
            key={lastDeleted.id}
            ref={takeFocus}
            type="button"
            class="outlined"
            onClick={() => run(() => undo(lastDeleted))}
          >
            Undo
          </button>
        </p>
      )}
      {listed.length === 0 && <p class="muted">No notebook holds those words.</p>}
      <ul class="cards plain-list">
        {listed.map((item) => (
          <NotebookCard
            key={item.id}
            item={item}
            current={item.id === notebook.id}
            onOpen={() => runAndClose(() => session.resumeSession(item.id))}
            onRename={(title) => run(() => session.renameNotebook(item.id, title))}
            onDuplicate={() => run(() => session.duplicateNotebook(item.id))}
            onDelete={() => run(() => remove(item))}
          />
        ))}
      </ul>
      <StorageNote storage={state.storage} />
    </>
  );
}
