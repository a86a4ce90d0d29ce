import type { Model } from "../../core/types.ts";
import { dollars } from "../../ui/format.ts";
import { type OpenNotebook, useStudio } from "../studio-context.ts";

function describe({ id, inputUSD, outputUSD }: Model): string {
  const name = id.split("/").at(-1);
  if (inputUSD + outputUSD === 0) return `${name} · free`;
  return `${name} · ${dollars(inputUSD)} in, ${dollars(outputUSD)} out`;
}

export function ModelChoice({ notebook }: { notebook: OpenNotebook }) {
  const { session, state, attempt } = useStudio();
  const { providers, server, busy } = state;
  // The server's own provider comes first; the others have models and prices of their own.
  const hosted = providers.indexOf(notebook.provider) <= 0;
  return (
    <>
      {providers.length > 1 && (
        <select
          aria-label="Provider"
          value={notebook.provider}
          disabled={busy}
          onChange={({ currentTarget: { value } }) => attempt(() => session.setProvider(value))}
        >
          {providers.map((id) => (
            <option key={id}>{id}</option>
          ))}
        </select>
      )}
      {hosted && server.scripted && <span class="label one-line">scripted example model</span>}
      {hosted && !server.scripted && server.models.length > 0 && (
        <select
          aria-label="Model"
          title="Prices are US dollars per million tokens"
          value={notebook.model}
          disabled={busy}
          onChange={({ currentTarget: { value } }) => attempt(() => session.setModel(value))}
        >
          <optgroup label="US dollars per million tokens">
            {server.models.map((model) => (
              <option key={model.id} value={model.id}>
                {describe(model)}
              </option>
            ))}
          </optgroup>
        </select>
      )}
    </>
  );
}
