// A person's published pieces, and the page for an address where there is nothing.
import type { ComponentChildren } from "preact";
import { plural, when } from "../ui/format.ts";
import { Wordmark } from "../ui/icon.tsx";
import { useLoaded } from "../ui/use-loaded.ts";
import { fetchPublic } from "./fetch-public.ts";

interface PublicPiece {
  slug: string;
  updatedAt: number | string;
  image: string | null;
}

function Gallery({ children }: { children: ComponentChildren }) {
  return (
    <div class="gallery">
      <header class="row">
        <a class="grow" href="/">
          <Wordmark />
        </a>
        <a class="button outlined" href="/">
          Open the studio
        </a>
      </header>
      <main class="stack">{children}</main>
    </div>
  );
}

export function ProfilePage({ handle }: { handle: string }) {
  const { value: pieces, error } = useLoaded<PublicPiece[]>(
    async () => (await (await fetchPublic(`/api/pieces/@${handle}`)).json()).pieces,
    [],
  );
  return (
    <Gallery>
      <h1 class="handle">@{handle}</h1>
      <p class="label" role="status">
        {error?.message ?? (pieces && plural(pieces.length, "published piece"))}
      </p>
      <ul class="cards plain-list">
        {pieces?.map(({ slug, image, updatedAt }) => (
          <li key={slug}>
            <a href={`/@${handle}/${slug}`}>
              {image ? (
                <img class="thumbnail" src={image} alt="" loading="lazy" />
              ) : (
                <span class="thumbnail" />
              )}
              <span class="one-line">{slug}</span>
              <span class="label">{when(updatedAt)}</span>
            </a>
          </li>
        ))}
      </ul>
    </Gallery>
  );
}

export function MissingPage() {
  return (
    <Gallery>
      <h1>Nothing is published here</h1>
      <p class="muted">The address may be mistyped, or its maker may have taken the piece down.</p>
    </Gallery>
  );
}
