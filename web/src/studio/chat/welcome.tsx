// What an empty notebook says.
import { useMemo } from "preact/hooks";
import { useStudio } from "../studio-context.ts";

const promptsOffered = 3;

export function Welcome() {
  const { session, attempt } = useStudio();
  const starters = useMemo(() => session.starters(), [session]);

  /** It takes the place of a prompt borrowed earlier, and follows the person's own words. */
  async function offer(prompt: string) {
    const lines = (session.state().notebook?.composer ?? "").split("\n");
    const own = lines.filter((line) => !starters.some((starter) => starter.prompt === line)).join("\n");
    await session.setComposer(own.trim() ? `${own}\n${prompt}` : prompt);
    document.getElementById("prompt")?.focus();
  }

  return (
    <div class="welcome">
      <h2>Start anywhere</h2>
      <h3 class="label">Say it in your own words, or borrow some</h3>
      <ul class="prompts plain-list" aria-label="Starter prompts">
        {starters.slice(0, promptsOffered).map(({ name, prompt }) => (
          <li key={name}>
            <button type="button" onClick={() => attempt(() => offer(prompt))}>
              {prompt}
            </button>
          </li>
        ))}
      </ul>
      <h3 class="label">Or open a finished piece and change it</h3>
      <ul class="starters plain-list" aria-label="Starters">
        {starters.map(({ name, title, prompt }) => (
          <li key={name}>
            <button type="button" title={prompt} onClick={() => attempt(() => session.newPiece(name))}>
              {title}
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
