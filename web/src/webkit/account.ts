// The sign-in, which the host keeps. The page sees access tokens and nothing else.
import type { SignIn } from "../signin/index.ts";
import type { AccountHandler } from "./handlers.ts";

/** With no handler, the host's only way in is `adoptToken`. */
export function hostSignIn(handler?: AccountHandler): SignIn {
  const ask = async (request: Parameters<AccountHandler["postMessage"]>[0]): Promise<string> => {
    const answer = handler
      ? await handler.postMessage(request)
      : { error: "Sign in from the app.", status: 401 };
    if (answer?.error) throw Object.assign(new Error(answer.error), { status: answer.status });
    return answer?.token ?? "";
  };
  return {
    embedded: false,
    problem: null,
    token: ({ force }) => ask({ method: "token", force }),
    async signIn() {
      await ask({ method: "signIn" });
      await window.aesel.adoptToken("");
    },
    async signOut() {
      if (handler) await ask({ method: "signOut" });
    },
  };
}
