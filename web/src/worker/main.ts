// The worker's entry. It is started ahead of need, runs one piece, and is then thrown away.
import { confine } from "./confine.ts";
import { captureConsole } from "./console.ts";
import { watchFailures } from "./failures.ts";
import { openLine } from "./line.ts";
import { type RunningPiece, startPiece } from "./piece.ts";
import { rehearse } from "./rehearsal.ts";

function serve(port: MessagePort): void {
  const { send, listen } = openLine(port);
  const flushLogs = captureConsole(send);
  const failures = watchFailures(send, flushLogs);
  confine();

  let piece: RunningPiece | undefined;
  listen((message) => {
    if (message.type === "start") piece = startPiece(message, { send, flushLogs, failures });
    else if (message.type === "tick") piece?.tick(message.now, message.spare);
    else if (message.type === "input") piece?.input(message.input);
    else if (message.type === "resize") piece?.resize(message.size);
    else piece?.leave();
  });
  // Its failure must not be taken for the piece's.
  rehearse(() => piece !== undefined).catch(() => {});
}

addEventListener("message", ({ ports }) => serve(ports[0]), { once: true });
