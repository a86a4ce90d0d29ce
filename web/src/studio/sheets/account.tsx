import { useState } from "preact/hooks";
import { saveAllNotebooks, saveFile } from "../files.ts";
import { takeFocus } from "../mount.tsx";
import { useStudio } from "../studio-context.ts";
import { useAction } from "../use-action.tsx";

function DeleteForm() {
  const { session, state } = useStudio();
  const { submit, pending, problem } = useAction();
  const [typed, setTyped] = useState("");

  async function deleteData() {
    // Notebooks are filed under the account, so without it they may be out of reach.
    await saveAllNotebooks(session);
    await session.deleteAccount();
  }

  return (
    <form class="stack" onSubmit={submit(deleteData)}>
      <label class="small" for="confirm-handle">
        This removes your handle, your published pieces and any transcripts for good. The billing ledger
        stays. If you came in by one-time link you may never open this account again, nor spend its
        braincells, so your notebooks are downloaded first. Type <code class="handle">{state.handle}</code> to
        confirm.
      </label>
      <div class="row">
        <input
          id="confirm-handle"
          ref={takeFocus}
          class="grow"
          autocapitalize="none"
          autocomplete="off"
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class="outlined bad" disabled={pending || typed !== state.handle}>
          Delete for good
        </button>
      </div>
      {problem}
    </form>
  );
}

function AccountData() {
  const { session } = useStudio();
  const { run, problem } = useAction();
  const [confirming, setConfirming] = useState(false);
  const exportData = async () =>
    saveFile("aesel-account.json", await session.exportAccount(), "application/json");

  return (
    <section class="stack" aria-labelledby="server-data">
      <h3 id="server-data">Your data on the server</h3>
      <div class="row wrap">
        <button type="button" class="outlined" onClick={() => run(exportData)}>
          Export my data
        </button>
        <button
          type="button"
          class="outlined bad"
          aria-expanded={confirming}
          onClick={() => setConfirming(!confirming)}
        >
          Delete my data…
        </button>
      </div>
      {confirming && <DeleteForm />}
      {problem}
    </section>
  );
}

export function Account() {
  const { session, state, site } = useStudio();
  const { handle, server } = state;
  const { run, problem } = useAction();
  return (
    <>
      <div class="row wrap">
        <p class="figure handle account-name">@{handle}</p>
        {server.features.includes("pieces") && (
          <a class="button outlined" href={`${site}/@${handle}`} target="_blank" rel="noopener">
            Public pieces
          </a>
        )}
        <button type="button" class="outlined" onClick={() => run(() => session.signOut())}>
          Sign out
        </button>
      </div>
      {problem}
      <section class="stack" aria-labelledby="what-leaves">
        <h3 id="what-leaves">What leaves this device</h3>
        <ul class="facts muted small">
          <li>
            Each prompt goes through the server to the model’s provider, with the conversation so far, the
            source, and what the preview saw.
          </li>
          <li>The browser uploads no transcript. Notebooks stay on this device.</li>
          <li>The server records each request’s model, tokens and cost for your statement.</li>
          <li>A published piece is public, with its source and a picture of it.</li>
        </ul>
      </section>
      {server.features.includes("account-data") && <AccountData />}
    </>
  );
}
