import type { SessionOptions, TokenSource } from "../core/types.ts";

/** How the person gets in and out. */
export interface SignIn {
  token: TokenSource;
  signIn(): Promise<void>;
  signOut(): Promise<void>;
  /** The way in is a one-time link from the operator, not a sign-in page. */
  embedded: boolean;
  /** Why the last sign-in did not finish. */
  problem: string | null;
}

/** All that differs between a browser and an app that shows the studio in a web view. */
export interface Host extends Pick<SessionOptions, "site" | "storage" | "issuer"> {
  /** Called again after a failure. */
  connect(): Promise<SignIn>;
}
