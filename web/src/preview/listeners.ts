import type { PreviewEvent } from "./port.ts";

/** The subscribers of a PreviewPort. */
export function createListeners() {
  const listeners = new Set<(event: PreviewEvent) => void>();
  return {
    on(listener: (event: PreviewEvent) => void): () => void {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    emit(event: PreviewEvent): void {
      for (const listener of listeners) listener(event);
    },
  };
}
