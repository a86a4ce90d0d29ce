// The public pages. The server writes what they are about into the data attributes of #viewer.
import "../ui/theme.css";
import "./viewer.css";
import { render } from "preact";
import { PiecePage } from "./piece.tsx";
import { MissingPage, ProfilePage } from "./profile.tsx";
import { useLiveSource } from "./use-live.ts";

const root = document.getElementById("viewer") as HTMLElement;
const { page, handle = "", slug = "", sourceHash = "" } = root.dataset;
const pieceArguments = JSON.parse(root.dataset.arguments ?? "{}");
const embedded = new URLSearchParams(location.search).has("embed");

function Page() {
  // A piece can be live before it is published.
  const live = useLiveSource(handle && slug ? `${handle}/${slug}` : undefined);
  if (page === "piece" || live !== undefined)
    return <PiecePage {...{ handle, slug, sourceHash, embedded, live, pieceArguments }} />;
  return page === "profile" ? <ProfilePage handle={handle} /> : <MissingPage />;
}

root.replaceChildren();
render(<Page />, root);
