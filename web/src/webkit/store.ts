import type { KeyValueStore } from "../core/types.ts";

/** Reads come from the seed and what has been written since. Each write goes on to the host, in order. */
export function hostStore(
  seed: Record<string, string>,
  persist: (key: string, value: string | null) => void,
): KeyValueStore {
  const values = new Map(Object.entries(seed));
  let keys: string[] | undefined;
  return {
    getItem: (key) => values.get(key) ?? null,
    setItem(key, value) {
      persist(key, value);
      if (!values.has(key)) keys = undefined;
      values.set(key, value);
    },
    removeItem(key) {
      persist(key, null);
      if (values.delete(key)) keys = undefined;
    },
    key(index) {
      keys ??= [...values.keys()];
      return keys[index] ?? null;
    },
    get length() {
      return values.size;
    },
  };
}
