import type { AeselError, Problem } from "./types.ts";

export const aeselError = ({ code, message }: Problem): AeselError =>
  Object.assign(new Error(message), { code });
