// Reaches the tokens that Auth0's SDK keeps in a page's IndexedDB.

/** Runs in the page. Gives the stored entries, having first marked them expired if asked. */
function visitEntries(expire) {
  return new Promise((done) => {
    indexedDB.open("aesel-sign-in").onsuccess = ({ target: { result: database } }) => {
      const entries = [];
      const transaction = database.transaction("tokens", "readwrite");
      transaction.objectStore("tokens").openCursor().onsuccess = ({ target: { result: cursor } }) => {
        if (!cursor) return;
        entries.push(cursor.value);
        if (expire && cursor.value.expiresAt) cursor.update({ ...cursor.value, expiresAt: 1 });
        cursor.continue();
      };
      transaction.oncomplete = () => {
        database.close();
        done(entries);
      };
    };
  });
}

/** The stored access, refresh and ID tokens, or undefined when there are none. */
export async function storedTokens(page) {
  const entries = await page.evaluate(visitEntries, false);
  return entries.length ? Object.assign({}, ...entries.map((entry) => entry.body ?? entry)) : undefined;
}

/** Makes the SDK believe that its access token has run out. */
export const expireAccessToken = (page) => page.evaluate(visitEntries, true);
