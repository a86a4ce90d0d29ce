// What an empty notebook says.
import { useMemo } from "preact/hooks";
import { useStudio } from "../studio-context.ts";

export function Welcome() {
  const { session, attempt } = useStudio();
  const starters = useMemo(() => session.starters(), [session]);

  return (
    <div class="welcome stack">
      <h2>What shall we make?</h2>
      <p class="muted">Say it in your own words, or open one of these and change it.</p>
      <ul class="starters plain-list" aria-label="Starters">
        {starters.map(({ name, title, prompt }) => (
          <li key={name}>
            <button type="button" onClick={() => attempt(() => session.newPiece(name))}>
              <b>{title}</b>
              <span>{prompt}</span>
            </button>
          </li>
        ))}
      </ul>
      <p class="muted small">Notebooks are kept on this device only. Export them to keep a copy.</p>
    </div>
  );
}

export function ScriptedNotice() {
  return (
    <p class="scripted small">
      <b>The model here is scripted.</b> It answers with a few ready-made pieces. For a real one, start the
      server with <code>OPENROUTER_API_KEY</code> set, or with <code>--upstream</code> and{" "}
      <code>--model</code>.
    </p>
  );
}
