// Where Auth0's SDK keeps its tokens.
import type { ICache } from "@auth0/auth0-spa-js";

const sdkPrefix = "@@auth0spajs@@";

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export const storageIsDenied = (): boolean => attempt(() => localStorage.length) === undefined;

/**
 * localStorage, so that windows share one sign-in; and memory for what does not fit there or is
 * denied, so that a full disk signs nobody out.
 */
export class TokenCache implements ICache {
  #unsaved = new Map<string, string>();
  /** Set at sign-out, so that a refresh which finishes late is not kept. */
  sealed = false;

  set<T>(key: string, entry: T): void {
    if (this.sealed) return;
    const text = JSON.stringify(entry);
    try {
      localStorage.setItem(key, text);
      this.#unsaved.delete(key);
    } catch {
      this.remove(key); // another window must not present the refresh token that this replaces
      this.#unsaved.set(key, text);
    }
  }

  get<T>(key: string): T | undefined {
    const text = attempt(() => localStorage.getItem(key)) ?? this.#unsaved.get(key);
    return text === undefined ? undefined : attempt(() => JSON.parse(text));
  }

  remove(key: string): void {
    this.#unsaved.delete(key);
    attempt(() => localStorage.removeItem(key));
  }

  allKeys(): string[] {
    const saved = attempt(() => Object.keys(localStorage)) ?? [];
    return [...saved, ...this.#unsaved.keys()].filter((key) => key.startsWith(sdkPrefix));
  }
}
