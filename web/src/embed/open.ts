// What the package's two entries share.
import { type CreateOptions, createSession } from "../core/create.ts";
import type { Session } from "../core/types.ts";

/** A program has nobody to wait for, so here `ready` rejects when the account does not open. */
export async function openSession(options: CreateOptions): Promise<Session> {
  const session = await createSession(options);
  session.ready = session.restore();
  session.ready.catch(() => {}); // a caller that skips `ready` hears the cause from its first command
  return session;
}
