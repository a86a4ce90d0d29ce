// The windows of one browser share their tokens, so each tells the others when the person changes.
import { storageIsDenied } from "./connection.ts";

export type SignInChange = "signed-in" | "signed-out";

// With storage denied nothing is shared, and a browser may refuse the channel too.
const channel = storageIsDenied() ? null : new BroadcastChannel("aesel-sign-in");

export const tellOtherWindows = (change: SignInChange): void => channel?.postMessage(change);

export const hearOtherWindows = (listener: (change: SignInChange) => void): void =>
  channel?.addEventListener("message", ({ data }) => listener(data));
