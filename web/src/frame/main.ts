// The frame's entry: it waits for its parent's port, and from then on hears nothing else.
import type { ToFrame } from "../preview/messages.ts";
import { Player } from "./player.ts";
import { prepareWorker } from "./workers.ts";

function connect({ source, data, ports: [port] }: MessageEvent): void {
  if (source !== parent || data !== "aesel-preview" || !port) return;
  removeEventListener("message", connect);
  const player = new Player((message, transfer = []) => port.postMessage(message, transfer));
  port.onmessage = (event: MessageEvent<ToFrame>) => player.handle(event.data);
}

// Served with no headers and framed with no sandbox, this page would lend the studio's origin
// to whoever framed it.
if (self.origin === "null") {
  addEventListener("message", connect);
  prepareWorker();
}
