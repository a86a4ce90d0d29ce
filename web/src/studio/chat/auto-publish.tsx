import { useId } from "preact/hooks";
import { type OpenNotebook, useStudio } from "../studio-context.ts";

export function AutoPublishNotice({ notebook }: { notebook: OpenNotebook }) {
  const { session, state, attempt } = useStudio();
  const { autoPublish, slug } = notebook;
  const meaningId = useId();
  return (
    <div class="auto-publish">
      <button
        type="button"
        role="switch"
        aria-label="Auto-publish"
        aria-checked={autoPublish}
        aria-describedby={meaningId}
        onClick={() => attempt(() => session.setAutoPublish(!autoPublish))}
      />
      <p id={meaningId}>
        {autoPublish ? (
          <>
            Auto-publish is on: each version that runs becomes public at{" "}
            <code class="handle">
              @{state.handle}/{slug}
            </code>
          </>
        ) : (
          "Auto-publish is off: nothing new goes public until you publish it."
        )}
      </p>
    </div>
  );
}
