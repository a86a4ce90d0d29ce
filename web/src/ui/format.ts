import type { ConsoleEvent } from "../preview/port.ts";

export const count = (n: number): string => n.toLocaleString("en-US");

export const dollars = (amount: number, currency = "USD"): string =>
  amount.toLocaleString("en-US", { style: "currency", currency, maximumFractionDigits: 6 });

export const when = (at: number | string): string =>
  new Date(at).toLocaleString(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });

export const plural = (n: number, noun: string): string => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export const describeEvent = ({ line, message }: ConsoleEvent): string =>
  line ? `line ${line}: ${message}` : message;
