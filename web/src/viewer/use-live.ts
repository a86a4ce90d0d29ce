// Follows a piece's live channel.
import { useEffect, useState } from "preact/hooks";

const firstRetryMs = 1000;
const lastRetryMs = 30_000;

/** The last source pushed to "HANDLE/SLUG", or undefined. */
export function useLiveSource(channel: string | undefined): string | undefined {
  const [source, setSource] = useState<string>();
  useEffect(() => {
    if (!channel) return;
    let socket: WebSocket;
    let retry: number | undefined;
    const connect = (delayMs: number) => {
      let nextDelayMs = Math.min(2 * delayMs, lastRetryMs);
      socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/api/live`);
      socket.onopen = () => socket.send(JSON.stringify({ type: "code-channel:sub", content: channel }));
      socket.onmessage = ({ data }) => {
        nextDelayMs = firstRetryMs;
        const { type, content } = JSON.parse(data);
        if (type === "code") setSource(JSON.parse(content).source);
      };
      socket.onclose = () => {
        // Spread out, so that a restarted server is not met by everyone at once.
        retry = window.setTimeout(
          connect,
          Math.min(delayMs, nextDelayMs) * (0.5 + Math.random()),
          nextDelayMs,
        );
      };
    };
    connect(firstRetryMs);
    return () => {
      clearTimeout(retry);
      socket.onclose = null;
      socket.close();
    };
  }, [channel]);
  return source;
}
