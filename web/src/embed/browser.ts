// The package's entry in a page.
import type { Session, SessionOptions } from "../core/types.ts";
import { createPreview } from "../preview/host.ts";
import type { PreviewPort } from "../preview/port.ts";
import { openSession } from "./open.ts";

export type * from "../core/types.ts";
export { wrapACRuntime } from "../preview/ac-runtime.ts";
export type * from "../preview/port.ts";
export { applyPatches, type Patch } from "../reply/patch.ts";
export { createPreview };

export interface PageSessionOptions extends Omit<SessionOptions, "preview"> {
  /** An element to run the piece in, or a preview of your own. */
  preview?: HTMLElement | PreviewPort;
}

/** Starts a session. Wait for its `ready` before the first command. */
export async function createSession({ preview, ...options }: PageSessionOptions): Promise<Session> {
  if (!(preview instanceof HTMLElement)) return openSession({ ...options, preview });
  const ours = createPreview(preview);
  try {
    const session = await openSession({ ...options, preview: ours });
    const { dispose } = session;
    session.dispose = () => dispose().finally(ours.dispose);
    return session;
  } catch (error) {
    ours.dispose();
    throw error;
  }
}
