// What a running turn is doing: the last lines of the code as the model writes it.
import { useLayoutEffect, useState } from "preact/hooks";
import { useStudio } from "../studio-context.ts";

const tailLength = 1200;

export function Working() {
  const { session, state } = useStudio();
  const [tail, setTail] = useState("");
  useLayoutEffect(
    () =>
      session.on((event) => {
        if (event.type === "writing") {
          setTail((earlier) => ((event.start ? "" : earlier) + event.text).slice(-tailLength));
        } else if (event.type === "entry") {
          setTail("");
        }
      }),
    [session],
  );
  if (!state.busy) return null;
  return (
    <div class="working">
      {tail && (
        <div class="writing" aria-hidden="true">
          <pre class="source">{tail}</pre>
        </div>
      )}
      <p class="label" role="status">
        <span class="block-cursor" /> {tail ? "writing" : "working"}
      </p>
    </div>
  );
}
