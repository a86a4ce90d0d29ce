import type { SessionOptions } from "../core/types.ts";
import type { SignIn } from "../signin/index.ts";

/** All that differs between a browser and an app that shows the studio in a web view. */
export interface Host extends Pick<SessionOptions, "site" | "storage" | "issuer"> {
  /** Gives the token source, and the ways in and out. Called once. */
  connect(): Promise<SignIn>;
}
