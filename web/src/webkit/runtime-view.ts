// The preview of a host that runs pieces in Aesthetic Computer's own runtime, in a view of its own.
import { wrapACRuntime } from "../preview/ac-runtime.ts";
import type { Preview } from "../preview/host.ts";
import type { PreviewHandler } from "./handlers.ts";

async function pixelsOf(base64: string) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes], { type: "image/png" }));
  const { width, height } = image;
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  return { width, height, pixels: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}

/** The host repeats that page's `aesel-preview` events on this window. */
export function runtimeView(handler: PreviewHandler, container: HTMLElement): Preview {
  const note = { className: "frame-note", textContent: "The piece runs in the app's own view." };
  container.append(Object.assign(document.createElement("p"), note));
  const port = wrapACRuntime({
    send: (message) => void handler.postMessage({ method: "send", message }),
    listen: (hear) => addEventListener("aesel-preview", (event) => hear((event as CustomEvent).detail)),
    async snapshot() {
      const { png, error } = await handler.postMessage({ method: "snapshot" });
      if (!png) throw new Error(error);
      return pixelsOf(png);
    },
  });
  return {
    ...port,
    setMuted: (on) => void handler.postMessage({ method: "mute", on }),
    focus() {},
    dispose: port.unload,
  };
}
