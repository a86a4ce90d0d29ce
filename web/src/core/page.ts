// What a session takes from the page that it is in. In Node there is none.
import type { Channel } from "./channel.ts";
import type { KeyValueStore } from "./types.ts";

const inPage = typeof document !== "undefined";

/** In characters, as Chromium and WebKit count them. */
export const localStorageCapacity = 5 * 1024 * 1024;

/** Even naming `localStorage` throws where it is denied, so that is left for the core to meet. */
const pageStorage: KeyValueStore = {
  getItem: (key) => localStorage.getItem(key),
  setItem: (key, value) => localStorage.setItem(key, value),
  removeItem: (key) => localStorage.removeItem(key),
  key: (index) => localStorage.key(index),
  get length() {
    return localStorage.length;
  },
};

export const defaultStorage = inPage ? pageStorage : undefined;
export const locks = inPage ? navigator.locks : undefined;

/** Tells the core of other tabs' writes, and has it save before the page goes. */
export function watchPage(channel: Channel, signal: AbortSignal): void {
  if (!inPage) return;
  const tell = (name: string, ...args: unknown[]) => void channel.run(name, ...args).catch(() => {});
  addEventListener("storage", ({ key }) => tell("storageChanged", key ?? ""), { signal });
  addEventListener("pagehide", () => tell("save"), { signal });
  document.addEventListener("visibilitychange", () => document.hidden && tell("save"), { signal });
}
