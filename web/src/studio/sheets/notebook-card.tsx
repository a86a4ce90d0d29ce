import { useRef, useState } from "preact/hooks";
import type { State } from "../../core/types.ts";
import { when } from "../../ui/format.ts";
import { IconButton } from "../../ui/icon.tsx";
import { useLoaded } from "../../ui/use-loaded.ts";
import { takeFocus } from "../mount.tsx";
import { useStudio } from "../studio-context.ts";

export type Listed = State["notebooks"][number];

interface CardProps {
  item: Listed;
  current: boolean;
  onOpen(): void;
  onRename(title: string): void;
  onDuplicate(): void;
  onDelete(): void;
}

export function NotebookCard({ item, current, onOpen, onRename, onDuplicate, onDelete }: CardProps) {
  const { session, state } = useStudio();
  const { id, title, updatedAt } = item;
  // The open notebook's picture is taken a moment after its piece has rendered.
  const { value: thumbnail } = useLoaded(() => session.thumbnail(id), [updatedAt, current && state]);
  const [renaming, setRenaming] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);

  function finishRenaming(input: HTMLInputElement) {
    if (input.value !== title) onRename(input.value);
    setRenaming(false);
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    // Escape would also close the sheet.
    event.preventDefault();
    if (event.key === "Escape") event.currentTarget.value = title;
    opener.current?.focus();
  }

  return (
    <li class="card">
      <button type="button" ref={opener} class="card-open" aria-current={current} onClick={onOpen}>
        {thumbnail ? <img class="thumbnail" src={thumbnail} alt="" /> : <span class="thumbnail" />}
        <span class={renaming ? "unseen" : "one-line"}>{title}</span>
      </button>
      {renaming && (
        <input
          ref={takeFocus}
          aria-label="Title"
          defaultValue={title}
          onKeyDown={onKeyDown}
          onBlur={(event) => finishRenaming(event.currentTarget)}
        />
      )}
      <div class="card-foot">
        <span class="label grow one-line">{when(updatedAt)}</span>
        <IconButton icon="rename" label={`Rename ${title}`} onClick={() => setRenaming(true)} />
        <IconButton icon="copy" label={`Duplicate ${title}`} onClick={onDuplicate} />
        <IconButton icon="trash" label={`Delete ${title}`} onClick={onDelete} />
      </div>
    </li>
  );
}
