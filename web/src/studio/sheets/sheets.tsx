import { Sheet } from "../../ui/sheet.tsx";
import { type SheetName, useStudio } from "../studio-context.ts";
import { Account } from "./account.tsx";
import { Braincells } from "./braincells.tsx";
import { Notebooks } from "./notebooks.tsx";
import { Share } from "./share.tsx";

const sheets = {
  notebooks: { title: "Notebooks", wide: true, Body: Notebooks },
  share: { title: "Share", wide: false, Body: Share },
  braincells: { title: "Braincells", wide: true, Body: Braincells },
  account: { title: "Account", wide: false, Body: Account },
};

export function Sheets({ name }: { name: SheetName }) {
  const { state, openSheet } = useStudio();
  const { title, wide, Body } = sheets[name];
  return (
    state.notebook && (
      <Sheet key={name} title={title} wide={wide} onClose={() => openSheet(null)}>
        <Body notebook={state.notebook} />
      </Sheet>
    )
  );
}
