// Reaches the tokens that Auth0's SDK keeps in a page's localStorage.

/** The stored token response, or undefined when signed out. */
export const storedTokens = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith("@@auth0spajs@@"))
      .map((key) => JSON.parse(localStorage[key]).body)
      .find((body) => body?.refresh_token),
  );

/** Makes the SDK believe that its access token has run out. */
export const expireAccessToken = (page) =>
  page.evaluate(() => {
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith("@@auth0spajs@@"))) {
      const entry = JSON.parse(localStorage[key]);
      if (entry.expiresAt) localStorage[key] = JSON.stringify({ ...entry, expiresAt: 1 });
    }
  });
