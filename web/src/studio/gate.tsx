// The screens that stand in for the studio while it cannot be used.
import type { ComponentChildren } from "preact";
import type { SignIn } from "../signin/index.ts";
import { Wordmark } from "../ui/icon.tsx";
import type { Failure } from "./app.tsx";
import { saveAllNotebooks, saveSource } from "./files.ts";
import { takeFocus } from "./mount.tsx";
import { type OpenNotebook, useStudio } from "./studio-context.ts";
import { ProblemLine, useAction } from "./use-action.tsx";

function Screen({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <main class="gate">
      <div class="gate-card stack">
        <Wordmark scale={5} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}

function SignedOut({ signIn }: { signIn?: SignIn }) {
  const { session, state } = useStudio();
  const { run, problem } = useAction();
  return (
    <Screen title={state.notebook ? "Your sign-in has ended" : "Describe a piece. Watch it run."}>
      <p class="muted">
        {state.notebook
          ? "Your notebooks are still on this device. Sign in again to carry on."
          : "A model writes it, it plays beside the conversation, and it goes live under your handle."}
      </p>
      <ProblemLine message={signIn?.problem} />
      {signIn?.embedded && (
        <>
          <p>
            This server lets you in by one-time link. On the machine that runs it, either command prints one:
          </p>
          <pre class="commands">
            <code>./build.sh run</code>
            <code>aesel admin link</code>
          </pre>
          <p class="muted small">If someone else runs the server, ask them for a link.</p>
        </>
      )}
      <div class="row wrap">
        {signIn && (
          <button
            type="button"
            class={signIn.embedded ? "outlined" : "primary"}
            onClick={() => run(() => signIn.signIn())}
          >
            {signIn.embedded ? "I have a link" : "Sign in"}
          </button>
        )}
        {state.notebook && (
          <button type="button" class="outlined" onClick={() => run(() => saveAllNotebooks(session))}>
            Export all notebooks
          </button>
        )}
      </div>
      {problem}
    </Screen>
  );
}

function Unverified() {
  const { session } = useStudio();
  const { run, pending, problem } = useAction();
  return (
    <Screen title="Verify your email">
      <p class="muted">Follow the link in the message that your sign-in service sent you, then come back.</p>
      <div class="row wrap">
        <button type="button" class="primary" disabled={pending} onClick={() => run(() => session.restore())}>
          Check again
        </button>
        <button type="button" onClick={() => run(() => session.signOut())}>
          Sign out
        </button>
      </div>
      {problem}
    </Screen>
  );
}

function PickHandle() {
  const { session } = useStudio();
  const { run, submit, pending, problem } = useAction();
  return (
    <Screen title="Pick a handle">
      <p class="muted">
        It signs your work: pieces are published at <code class="handle">/@handle/name</code>.
      </p>
      <form class="row" onSubmit={submit((handle) => session.claimHandle(handle))}>
        <label class="prefixed handle grow">
          <span aria-hidden="true">@</span>
          <input
            ref={takeFocus}
            aria-label="Handle"
            aria-describedby="handle-rule"
            autocapitalize="none"
            autocomplete="off"
            spellcheck={false}
            required
          />
        </label>
        <button type="submit" class="primary" disabled={pending}>
          Claim
        </button>
      </form>
      {problem}
      <p id="handle-rule" class="muted small">
        Up to 16 letters and digits, with a dot or an underscore between them if you like.
      </p>
      <div>
        <button type="button" class="outlined" onClick={() => run(() => session.signOut())}>
          Sign out
        </button>
      </div>
    </Screen>
  );
}

/** The server answered, and its answer was no. */
const refusals = ["suspended", "not_invited"];

function Unavailable() {
  const { session, state } = useStudio();
  const { run, pending } = useAction();
  const refused = refusals.includes(state.accountProblem?.code ?? "");
  return (
    <Screen title={refused ? "This account cannot be used here" : "The server is not answering"}>
      {!refused && (
        <p class="muted">You have not been signed out, and your notebooks are safe on this device.</p>
      )}
      <ProblemLine message={state.accountProblem?.message} />
      <div class="row wrap">
        <button type="button" class="primary" disabled={pending} onClick={() => run(() => session.restore())}>
          Try again
        </button>
        {refused && (
          <button type="button" class="outlined" onClick={() => run(() => session.signOut())}>
            Sign out
          </button>
        )}
      </div>
    </Screen>
  );
}

export function Gate({ signIn }: { signIn?: SignIn }) {
  switch (useStudio().state.account) {
    case "unverified":
      return <Unverified />;
    case "needs-handle":
      return <PickHandle />;
    case "unavailable":
      return <Unavailable />;
    default:
      return <SignedOut signIn={signIn} />;
  }
}

/** `notebook` is the last one seen before the failure. */
export function FailureScreen({ failure, notebook }: { failure: Failure; notebook: OpenNotebook | null }) {
  return (
    <Screen title={failure.kind === "crashed" ? "The studio stopped" : "The studio did not load"}>
      <p class="muted">
        Notebooks are saved on this device as you work. Reload to pick up where you left off.
      </p>
      <ProblemLine message={failure.detail} />
      <div class="row wrap">
        <button type="button" class="primary" onClick={() => location.reload()}>
          Reload
        </button>
        {notebook && (
          <button
            type="button"
            class="outlined"
            onClick={() => saveSource(notebook.slug, notebook.draft ?? notebook.source)}
          >
            Download the source
          </button>
        )}
      </div>
    </Screen>
  );
}
