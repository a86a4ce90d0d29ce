import { CopyButton } from "../../ui/copy-button.tsx";
import { useLoaded } from "../../ui/use-loaded.ts";
import { AutoPublishNotice } from "../chat/auto-publish.tsx";
import { describePublication } from "../stage/public-link.tsx";
import { type OpenNotebook, useStudio } from "../studio-context.ts";
import { ProblemLine, useAction } from "../use-action.tsx";

function QRCode({ url }: { url: string }) {
  const { value: svg } = useLoaded(async () => (await import("uqr")).renderSVG(url, { border: 3 }), [url]);
  if (!svg) return <span class="qr" />;
  return <img class="qr" alt="QR code of the link" src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />;
}

function embedSnippet(url: string, title: string): string {
  const frame = document.createElement("iframe");
  const attributes = { src: `${url}?embed`, title, width: "480", height: "360", allow: "autoplay" };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

export function Share({ notebook }: { notebook: OpenNotebook }) {
  const { session, state } = useStudio();
  const { publication, publishing, server, handle } = state;
  const publish = useAction();
  const rename = useAction();
  return (
    <>
      {publication && (
        <div class="published">
          <QRCode url={publication.url} />
          <div class="stack">
            <a class="handle" href={publication.url} target="_blank" rel="noopener">
              {publication.url}
            </a>
            <div class="row wrap">
              <CopyButton text={publication.url} label="Copy link" />
              <CopyButton text={embedSnippet(publication.url, notebook.title)} label="Copy embed" />
            </div>
          </div>
        </div>
      )}
      <div class="stack">
        <div class="row wrap">
          <button
            type="button"
            class="primary"
            disabled={publishing || publication?.current}
            onClick={() => publish.run(() => session.publish())}
          >
            Publish r{notebook.revision}
          </button>
          {publication && server.features.includes("pieces") && (
            <button type="button" class="outlined" onClick={() => publish.run(() => session.unpublish())}>
              Unpublish
            </button>
          )}
          <span class="label" role="status">
            {describePublication(state)}
          </span>
        </div>
        {state.publishProblem ? <ProblemLine message={state.publishProblem.message} /> : publish.problem}
        <AutoPublishNotice notebook={notebook} />
        <p class="muted small">
          Anyone can run a published piece and read its source; the conversation is never published. Turning
          auto-publish off leaves earlier work public.
        </p>
      </div>
      <div class="stack">
        <form class="row wrap" onSubmit={rename.submit((slug) => session.setSlug(slug))}>
          <label class="prefixed slug">
            <span class="handle" aria-hidden="true">
              @{handle}/
            </span>
            <input
              key={notebook.slug}
              aria-label="Slug"
              defaultValue={notebook.slug}
              autocapitalize="none"
              spellcheck={false}
              required
            />
          </label>
          <button type="submit" class="outlined">
            Set slug
          </button>
        </form>
        {rename.problem}
      </div>
    </>
  );
}
