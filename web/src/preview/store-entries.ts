// A piece's `store` as it travels and is kept: each value is JSON text.

export const MAX_STORE_CHARACTERS = 2_000_000;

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
