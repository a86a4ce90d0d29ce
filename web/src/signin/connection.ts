// Auth0's SDK, pointed at whichever issuer the server names.
import type { Auth0Client } from "@auth0/auth0-spa-js";
import { TokenCache } from "./cache.ts";

export interface AuthConfig {
  /** The origin that answers Auth0's paths. */
  domain: string;
  clientId: string;
  audience?: string;
  /** The name in ID tokens, when it is not the domain. */
  issuer?: string;
  embedded?: boolean;
}

export interface Connection {
  sdk: Auth0Client;
  cache: TokenCache;
  embedded: boolean;
  /** The issuer is this page's own server, which knows the browser by a cookie. */
  local: boolean;
}

/** Where the issuer sends the browser back. */
export const pageAddress = (): string => location.origin + location.pathname;

async function fetchConfig(site: string): Promise<AuthConfig> {
  const response = await fetch(`${site}/api/config`);
  if (!response.ok) throw new Error(`The server answered ${response.status}.`);
  return (await response.json()).auth;
}

export function storageIsDenied(): boolean {
  try {
    return !sessionStorage;
  } catch {
    return true;
  }
}

/** A browser that denies storage denies Web Locks too. The SDK needs both, and has no option for either. */
function pageOnlyParts() {
  let pending: unknown;
  let last: Promise<unknown> = Promise.resolve();
  return {
    transactionManager: {
      create(transaction: unknown) {
        pending = transaction;
      },
      get: () => pending,
      remove() {
        pending = undefined;
      },
    },
    lockManager: {
      runWithLock(_name: string, _timeoutMs: number, work: () => Promise<unknown>) {
        last = last.then(work, work);
        return last;
      },
    },
  };
}

export async function connect(site: string, given?: AuthConfig): Promise<Connection> {
  const [auth, { Auth0Client }, cache] = await Promise.all([
    given ?? fetchConfig(site),
    import("./sdk.ts"),
    TokenCache.open(),
  ]);
  const sdk = new Auth0Client({
    domain: auth.domain,
    clientId: auth.clientId,
    cache,
    useRefreshTokens: true,
    sessionCheckExpiryDays: 90,
    anonymousSessionsCacheMode: "memory", // unused, but its default throws where storage is denied
    authorizationParams: { redirect_uri: pageAddress(), audience: auth.audience || undefined },
  });
  // The SDK's `issuer` option rewrites any name that does not begin with https://.
  if (auth.issuer) Object.assign(sdk, { tokenIssuer: auth.issuer });
  if (storageIsDenied()) Object.assign(sdk, pageOnlyParts());
  const embedded = auth.embedded ?? false;
  return { sdk, cache, embedded, local: embedded && auth.domain === location.origin };
}

/** Runs the code flow on the strength of the cookie, without leaving the page. */
export function signInByCookie({ sdk }: Connection): Promise<void> {
  return sdk.loginWithRedirect({
    authorizationParams: { prompt: "none" },
    async openUrl(url) {
      const landed = await fetch(url);
      if (!landed.redirected) throw new Error(`The server answered ${landed.status}.`);
      await sdk.handleRedirectCallback(landed.url);
    },
  });
}
