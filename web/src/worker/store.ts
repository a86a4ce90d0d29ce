// The piece's `store`: a plain object, with methods that keep chosen keys beyond this visit.
import {
  entrySize,
  MAX_STORE_CHARACTERS,
  STORE_FULL,
  type StoreChange,
  type StoreEntry,
  storeSize,
} from "../preview/store-entries.ts";
import { LimitError } from "../runtime/index.ts";
import type { StoreContents } from "./messages.ts";

const PIXELS = "aesel:pixels";

// As plain JSON a painting's pixels would come back as an object, and ten times as large.
function encode(value: unknown): string | undefined {
  return JSON.stringify(value, (_, each) =>
    each instanceof Uint8ClampedArray ? { [PIXELS]: new TextDecoder("utf-16le").decode(widen(each)) } : each,
  );
}

/** Moves bytes into a range of characters that JSON does not escape. */
const widen = (bytes: Uint8ClampedArray) => Uint16Array.from(bytes, (byte) => byte + 0x100);

function decode(json: string): unknown {
  return JSON.parse(json, (_, each) =>
    typeof each?.[PIXELS] === "string"
      ? Uint8ClampedArray.from(each[PIXELS] as string, (character) => character.charCodeAt(0) - 0x100)
      : each,
  );
}

export function createStore(contents: StoreContents) {
  const saved = new Map(contents.saved);
  /** For each key that differs from what was last sent, what that was. */
  const lastSent = new Map<string, string | undefined>();
  let size = storeSize(saved);

  function save(key: string, json: string | undefined): void {
    const old = saved.get(key);
    if (old === json) return;
    const next = size - (old ? entrySize(key, old) : 0) + (json ? entrySize(key, json) : 0);
    if (next > MAX_STORE_CHARACTERS) throw new LimitError(STORE_FULL);
    size = next;
    if (json) saved.set(key, json);
    else saved.delete(key);
    if (!lastSent.has(key)) lastSent.set(key, old);
    else if (lastSent.get(key) === json) lastSent.delete(key);
  }

  // The methods are inherited, so that only the piece's own keys are listed.
  const api: Record<string, unknown> = Object.create({
    persist: (key: string) => save(String(key), encode(api[key])),
    retrieve: async (key: string) => decode(saved.get(String(key)) ?? "null"),
    async delete(key: string) {
      delete api[key];
      const existed = saved.has(String(key));
      save(String(key), undefined);
      return existed;
    },
  });
  for (const [key, json] of contents.remembered) api[key] = decode(json);

  return {
    api,
    takeChanges(): StoreChange[] {
      const changes = [...lastSent.keys()].map((key): StoreChange => [key, saved.get(key) ?? null]);
      lastSent.clear();
      return changes;
    },
    /** What the next revision finds in its store: the values that are JSON and fit. */
    remember(): StoreEntry[] {
      let room = MAX_STORE_CHARACTERS;
      return Object.entries(api).flatMap(([key, value]): StoreEntry[] => {
        const json = encodeIfPossible(value);
        if (!json || entrySize(key, json) > room) return [];
        room -= entrySize(key, json);
        return [[key, json]];
      });
    },
  };
}

function encodeIfPossible(value: unknown): string | undefined {
  try {
    return encode(value);
  } catch {
    return undefined;
  }
}
