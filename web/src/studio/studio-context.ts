import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Session, State } from "../core/types.ts";

export type SheetName = "notebooks" | "share" | "braincells" | "account";

export interface Studio {
  session: Session;
  state: State;
  /** The server's origin. */
  site: string;
  /** Runs a command, and shows its failure to the person. */
  attempt(command: () => Promise<unknown>): Promise<void>;
  openSheet(name: SheetName | null): void;
}

export const StudioContext = createContext<Studio | null>(null);

export const useStudio = () => useContext(StudioContext) as Studio;

export type OpenNotebook = NonNullable<State["notebook"]>;
