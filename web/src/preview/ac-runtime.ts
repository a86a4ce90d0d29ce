// A PreviewPort over Aesthetic Computer's own runtime, for a native host that loads that instead.
import { identify } from "./identity.ts";
import { createListeners } from "./listeners.ts";
import type { Frame, Identity, PreviewEvent, PreviewPort } from "./port.ts";

/** The host's way into the page that runs AC. */
export interface ACRuntimePage {
  /** Calls `window.acSEND` in that page. */
  send(message: { type: "dropped:piece"; content: object }): void;
  /** Passes on the `detail` of each of that page's `aesel-preview` events. */
  listen(listener: (detail: PreviewEvent) => void): void;
  /** Reads what that page shows. Without it, no capture is certified. */
  snapshot?(): Promise<Pick<Frame, "width" | "height" | "pixels">>;
}

const KINDS = ["loading", "loaded", "painted", "invalidated", "console"];
const EMPTY_PIECE = "export function paint({ wipe }) { wipe(0); return false; }";

/** That runtime cannot pause, and has no way to report a stall. */
export function wrapACRuntime(page: ACRuntimePage): PreviewPort {
  const { on, emit } = createListeners();
  let painted: Identity | null = null;

  page.listen((detail) => {
    if (!KINDS.includes(detail.kind)) return;
    const { sessionID, revision, requestID, sourceHash } = detail;
    const identity = { sessionID, revision, requestID, sourceHash };
    if (detail.kind === "painted") {
      if (JSON.stringify(identity) === JSON.stringify(painted)) return;
      painted = identity;
    }
    // Nothing is marked as printed: that runtime does not tell an exception from console.error.
    emit({ ...identity, kind: detail.kind, event: Reflect.get(detail, "event") } as PreviewEvent);
  });

  function drop(source: string, aeselPreview?: Identity): void {
    painted = null;
    const content = { name: "aesel-preview", source, search: "", isKidLisp: false, aeselPreview };
    page.send({ type: "dropped:piece", content });
  }

  return {
    on,
    load: (request) => drop(request.source, identify(request)),
    unload: () => drop(EMPTY_PIECE),
    setPaused() {},
    async capture() {
      const before = painted;
      const picture = before && (await page.snapshot?.());
      // The pixels are read apart from the identity, so it must have held all the while.
      return picture && painted === before ? { ...picture, ...before } : null;
    },
  };
}
