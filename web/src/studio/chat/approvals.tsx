import { useStudio } from "../studio-context.ts";

const decisions = [
  ["accept", "Allow once"],
  ["always", "Allow for this conversation"],
  ["decline", "Deny"],
] as const;

export function Approvals() {
  const { session, state, attempt } = useStudio();
  return (
    <div aria-live="assertive">
      {state.approvals.map(({ id, title, detail }) => (
        <section key={id} class="approval stack" aria-label={title}>
          <h2>{title}</h2>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <pre class="source" tabIndex={0}>
            {detail}
          </pre>
          <div class="row wrap">
            {decisions.map(([decision, label]) => (
              <button
                key={decision}
                type="button"
                class="outlined"
                onClick={() => attempt(() => session.respondToApproval(id, decision))}
              >
                {label}
              </button>
            ))}
          </div>
        </section>
      ))}
    </div>
  );
}
