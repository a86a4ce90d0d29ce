import type { State } from "../../core/types.ts";
import { Icon } from "../../ui/icon.tsx";
import { useStudio } from "../studio-context.ts";

export function describePublication({ publication, publishing }: State): string {
  if (publishing) return "publishing…";
  if (!publication) return "not published";
  return publication.current ? `r${publication.revision} is live` : `older r${publication.revision} is live`;
}

export function PublicLink() {
  const { state, openSheet } = useStudio();
  const { publication, publishProblem, notebook } = state;
  return (
    <div class="public-link">
      <div class="row">
        {publication && (
          <a class="handle one-line" href={publication.url} target="_blank" rel="noopener">
            {new URL(publication.url).pathname.slice(1)}
          </a>
        )}
        <span class="label grow one-line" role="status">
          {notebook && describePublication(state)}
        </span>
        <button type="button" disabled={!notebook} onClick={() => openSheet("share")}>
          Share
          <Icon name="share" />
        </button>
      </div>
      {publishProblem && (
        <p class="bad small" role="alert">
          {publishProblem.message}
        </p>
      )}
    </div>
  );
}
