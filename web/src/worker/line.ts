// The worker's end of its port. The piece shares this realm and may patch any prototype, so every
// function that would see the port is taken before the piece loads.
import type { FromWorker, ToWorker } from "./messages.ts";

export type Send = (message: FromWorker, transfer?: Transferable[]) => void;

export function openLine(port: MessagePort): {
  send: Send;
  listen(receive: (message: ToWorker) => void): void;
} {
  const post = port.postMessage.bind(port);
  // A patched `data` getter would be handed the event, whose target is the port.
  const getData = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data")?.get;
  const dataOf: (event: MessageEvent) => ToWorker = Function.prototype.call.bind(getData as () => ToWorker);
  return {
    // With no second argument the call looks up nothing that a piece could have patched.
    send: (message, transfer) => (transfer ? post(message, transfer) : post(message)),
    listen(receive) {
      port.onmessage = (event) => receive(dataOf(event));
    },
  };
}
