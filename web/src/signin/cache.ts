// Where Auth0's SDK keeps its tokens.
import type { ICache } from "@auth0/auth0-spa-js";

const storeName = "tokens";

function openDatabase(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("aesel-sign-in", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(storeName);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Connects afresh each time, since Safari drops a connection that has been idle. */
async function transact<T>(
  mode: IDBTransactionMode,
  act: (store: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  const database = await openDatabase();
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction(storeName, mode);
    const request = act(transaction.objectStore(storeName));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

/** Outside its lock, the SDK writes an expired entry back without its access token. */
function isStrippedCopy(entry: unknown): boolean {
  const { body } = entry as { body?: { access_token?: string } };
  return body !== undefined && !body.access_token;
}

/**
 * IndexedDB, because a window must see another's write at once. localStorage reaches it late, and it
 * would then present a spent refresh token and end the sign-in for both.
 */
export class TokenCache implements ICache {
  /** Set at sign-out, so that a refresh which finishes late is not kept. */
  sealed = false;
  /** Holds the tokens instead when the browser denies storage. */
  readonly #memory: Map<string, unknown> | null;

  static async open(): Promise<TokenCache> {
    const works = await transact("readonly", (store) => store.count()).then(
      () => true,
      () => false,
    );
    return new TokenCache(works);
  }

  private constructor(stored: boolean) {
    this.#memory = stored ? null : new Map();
  }

  async set<T>(key: string, entry: T): Promise<void> {
    // A stripped copy could land on top of the tokens that another window has just saved.
    if (this.sealed || isStrippedCopy(entry)) return;
    if (this.#memory) this.#memory.set(key, entry);
    else await transact("readwrite", (store) => store.put(entry, key));
  }

  async get<T>(key: string): Promise<T | undefined> {
    return this.#memory ? (this.#memory.get(key) as T) : transact("readonly", (store) => store.get(key));
  }

  async remove(key: string): Promise<void> {
    if (this.#memory) this.#memory.delete(key);
    else await transact("readwrite", (store) => store.delete(key));
  }

  async allKeys(): Promise<string[]> {
    if (this.#memory) return [...this.#memory.keys()];
    return (await transact("readonly", (store) => store.getAllKeys())).map(String);
  }
}
