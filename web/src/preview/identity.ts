import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { Identity, LoadRequest } from "./port.ts";

/** Hashes in JavaScript, since crypto.subtle is absent outside a secure context. */
export function identify({ sessionID, revision, requestID, source }: LoadRequest): Identity {
  return { sessionID, revision, requestID, sourceHash: bytesToHex(sha256(new TextEncoder().encode(source))) };
}
