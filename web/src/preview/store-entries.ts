// A piece's `store` as it travels and is kept: each value is JSON text.

export const MAX_STORE_CHARACTERS = 2_000_000;
export const STORE_FULL = `store.persist: a piece's store holds at most ${MAX_STORE_CHARACTERS} characters.`;

export type StoreEntry = [key: string, json: string];
/** A null value removes the key. */
export type StoreChange = [key: string, json: string | null];

/** Each entry counts for a little more than its text, so that tiny ones are limited too. */
export const entrySize = (key: string, json: string): number => key.length + json.length + 16;

export function storeSize(entries: Iterable<StoreEntry>): number {
  let size = 0;
  for (const [key, json] of entries) size += entrySize(key, json);
  return size;
}

/** Whether changes from a piece's realm are text, and no more than emptying a store and filling it again. */
export function areWithinBounds(changes: StoreChange[]): boolean {
  const entries = changes.map(([key, json]): StoreEntry => [key, json ?? ""]);
  const areText = entries.every((entry) => entry.every((part) => typeof part === "string"));
  return areText && storeSize(entries) <= 2 * MAX_STORE_CHARACTERS;
}
