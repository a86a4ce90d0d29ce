// The public pages. The server writes what they are about into the data attributes of #viewer.
import "../ui/theme.css";
import "./viewer.css";
import { render } from "preact";
import { PiecePage } from "./piece.tsx";
import { MissingPage, ProfilePage } from "./profile.tsx";

const root = document.getElementById("viewer") as HTMLElement;
const { page, handle = "", slug = "", sourceHash = "" } = root.dataset;
const embedded = new URLSearchParams(location.search).has("embed");

function Page() {
  if (page === "piece") return <PiecePage {...{ handle, slug, sourceHash, embedded }} />;
  return page === "profile" ? <ProfilePage handle={handle} /> : <MissingPage />;
}

root.replaceChildren();
render(<Page />, root);
