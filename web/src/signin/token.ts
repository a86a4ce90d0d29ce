// Gets the bearer token from the SDK, and tells a lost sign-in from a passing failure.
import { type Connection, signInByCookie } from "./connection.ts";

/** OAuth errors that only a new sign-in can mend. */
const finalErrors = new Set([
  "access_denied",
  "consent_required",
  "interaction_required",
  "invalid_grant",
  "login_required",
  "mfa_required",
  "missing_refresh_token",
]);

const isFinal = (error: unknown) => finalErrors.has((error as { error?: string } | null)?.error ?? "");

const recheckMs = 10_000;
let lastRecheck = 0;

/** With some issuers, only a new token can show that an email address has since been confirmed. */
async function recheckEmail({ sdk }: Connection): Promise<void> {
  if ((await sdk.getUser())?.email_verified !== false || Date.now() - lastRecheck < recheckMs) return;
  lastRecheck = Date.now();
  await sdk.getTokenSilently({ cacheMode: "off" }).catch(() => {}); // the old token still serves
}

/** The SDK sets this cookie at each sign-in, and removes it at sign-out. */
const hasNotSignedOut = ({ sdk }: Connection) =>
  document.cookie.includes(`auth0.${sdk.getConfiguration().clientId}.is.authenticated=`);

async function askSDK(connection: Connection, force: boolean): Promise<string | undefined> {
  const { sdk, local } = connection;
  try {
    if (!force) await recheckEmail(connection);
    return await sdk.getTokenSilently({ cacheMode: force ? "off" : "on" });
  } catch (error) {
    // A reload loses the refresh token if it comes mid-refresh, or if storage is denied.
    if (!local || !isFinal(error) || !hasNotSignedOut(connection)) throw error;
    await signInByCookie(connection);
    return sdk.getTokenSilently();
  }
}

export async function currentToken(connection: Connection, force: boolean): Promise<string> {
  const token = await askSDK(connection, force).catch((error) => {
    if (!isFinal(error)) throw error;
  });
  if (token && !connection.cache.sealed) return token;
  throw Object.assign(new Error("Sign in to continue."), { status: 401 });
}
