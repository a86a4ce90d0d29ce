// Every revision of the notebook: what it changed, a look at it, and the way back to it.
import { useState } from "preact/hooks";
import type { Revision } from "../../core/types.ts";
import { plural, when } from "../../ui/format.ts";
import { useLoaded } from "../../ui/use-loaded.ts";
import { type OpenNotebook, useStudio } from "../studio-context.ts";
import { ProblemLine } from "../use-action.tsx";

const revisionsPerPage = 100;
const lineKinds: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

function Diff({ diff }: { diff: string }) {
  const lines = diff.trimEnd().split("\n");
  // The lines before the first hunk only name files.
  const hunks = lines.slice(lines.findIndex((line) => line.startsWith("@@")));
  if (!diff) return <p class="muted small">The source did not change.</p>;
  return (
    <pre class="diff source">
      {hunks.map((line, index) => (
        <span key={index} class={lineKinds[line.charAt(0)]}>
          {line}
        </span>
      ))}
    </pre>
  );
}

function RevisionDetail({ version, current }: { version: number; current: boolean }) {
  const { session, attempt } = useStudio();
  const { value, error } = useLoaded(() => session.revision(version), [version]);
  return (
    <div class="revision-detail stack">
      {!current && (
        <div class="row wrap">
          <button
            type="button"
            class="outlined"
            onClick={() => attempt(() => session.previewRevision(version))}
          >
            Preview
          </button>
          <button
            type="button"
            class="outlined"
            onClick={() => attempt(() => session.restoreRevision(version))}
          >
            Restore
          </button>
          <span class="label">Later revisions are kept.</span>
        </div>
      )}
      <ProblemLine message={error?.message} />
      {value && <Diff diff={value.diff} />}
    </div>
  );
}

function RevisionRow({ revision, current }: { revision: Revision; current: boolean }) {
  const { version, summary, reason, at } = revision;
  const [open, setOpen] = useState(false);
  return (
    <li>
      <button type="button" class="revision-row" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span class="revision-tag">r{version}</span>
        <span class="summary one-line grow">{summary || reason}</span>
        <span class="label">{current ? "current" : when(at)}</span>
      </button>
      {open && <RevisionDetail version={version} current={current} />}
    </li>
  );
}

export function History({ notebook }: { notebook: OpenNotebook }) {
  const { session } = useStudio();
  const { value: revisions = [], error } = useLoaded(() => session.revisions(), [notebook.revision]);
  const [shown, setShown] = useState(revisionsPerPage);
  return (
    <div class="history">
      <ProblemLine message={error?.message} />
      <ol class="plain-list" aria-label="Revisions">
        {revisions
          .slice(-shown)
          .reverse()
          .map((revision) => (
            <RevisionRow
              key={revision.version}
              revision={revision}
              current={revision.version === notebook.revision}
            />
          ))}
      </ol>
      {revisions.length > shown && (
        <button type="button" onClick={() => setShown(shown + revisionsPerPage)}>
          {plural(revisions.length - shown, "earlier revision")}
        </button>
      )}
    </div>
  );
}
