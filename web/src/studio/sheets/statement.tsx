import { useState } from "preact/hooks";
import type { Statement } from "../../core/types.ts";
import { count, when } from "../../ui/format.ts";
import { useLoaded } from "../../ui/use-loaded.ts";
import { saveFile } from "../files.ts";
import { useStudio } from "../studio-context.ts";
import { ProblemLine, useAction } from "../use-action.tsx";

const chartDays = 30;
const dayMs = 86_400_000;

/** The last thirty UTC days, those with no charge included. */
function recentDays(days: Statement["days"]): Statement["days"] {
  return Array.from({ length: chartDays }, (_, index) => {
    const day = new Date(Date.now() - (chartDays - 1 - index) * dayMs).toISOString().slice(0, 10);
    return days.find((charged) => charged.day === day) ?? { day, free: 0, purchased: 0 };
  });
}

function DayChart({ days }: Pick<Statement, "days">) {
  const recent = recentDays(days);
  const most = Math.max(...recent.map(({ free, purchased }) => free + purchased));
  const height = (amount: number) => ({ height: `${(amount / (most || 1)) * 100}%` });
  return (
    <figure class="chart">
      <ol class="bars plain-list" aria-label="Charges by day">
        {recent.map(({ day, free, purchased }) => {
          const reading = `${day}: ${count(free)} free, ${count(purchased)} purchased`;
          return (
            <li key={day} title={reading}>
              <span class="purchased" style={height(purchased)} />
              <span class="free" style={height(free)} />
              <span class="unseen">{reading}</span>
            </li>
          );
        })}
      </ol>
      <figcaption class="label row wrap">
        <span class="grow">
          Last {chartDays} days (UTC); the tallest is {count(most)}
        </span>
        <span class="key free" /> free <span class="key purchased" /> purchased
      </figcaption>
    </figure>
  );
}

function Ledger({ entries }: Pick<Statement, "entries">) {
  if (entries.length === 0) return <p class="muted small">Nothing has been charged yet.</p>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="ledger" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {["When", "What", "Braincells", "Model", "Tokens in / out", "Turn", "Tariff"].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.map(({ id, at, kind, amount, model, inputTokens, outputTokens, turn, tariffVersion }) => (
            <tr key={id} data-kind={kind}>
              <td>{when(at)}</td>
              <td>{kind}</td>
              <td>{count(amount)}</td>
              <td title={model}>{model?.split("/").at(-1)}</td>
              <td>
                {inputTokens || outputTokens
                  ? `${count(inputTokens ?? 0)} / ${count(outputTokens ?? 0)}`
                  : ""}
              </td>
              <td title={turn}>{turn?.slice(-6)}</td>
              <td title={tariffVersion}>{tariffVersion?.slice(0, 12)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function StatementView() {
  const { session } = useStudio();
  const { run, problem } = useAction();
  // The `before` of each page turned so far, so that "Newer" can step back.
  const [cursors, setCursors] = useState<string[]>([]);
  const { value: page, error } = useLoaded(() => session.statement(cursors.at(-1)), [cursors]);
  const next = page?.next;
  const saveCSV = async () => saveFile("aesel-statement.csv", await session.statementCSV(), "text/csv");
  return (
    <section class="stack" aria-labelledby="statement">
      <div class="row">
        <h3 id="statement" class="grow">
          Statement
        </h3>
        <button type="button" class="outlined" onClick={() => run(saveCSV)}>
          Download CSV
        </button>
      </div>
      {problem}
      <ProblemLine message={error?.message} />
      {page && <DayChart days={page.days} />}
      {page && <Ledger entries={page.entries} />}
      {(next || cursors.length > 0) && (
        <div class="row">
          <button
            type="button"
            class="outlined"
            disabled={cursors.length === 0}
            onClick={() => setCursors(cursors.slice(0, -1))}
          >
            Newer
          </button>
          <button
            type="button"
            class="outlined"
            disabled={!next || next === cursors.at(-1)}
            onClick={() => next && setCursors([...cursors, next])}
          >
            Older
          </button>
        </div>
      )}
    </section>
  );
}
