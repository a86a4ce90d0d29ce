// Pieces are untyped JavaScript, so every argument arrives as `unknown` and is read through these.

export type Arguments = readonly unknown[];
export type Fields = Readonly<Record<string, unknown>>;

/** Beyond any screen, yet small enough that geometry with it stays accurate to a pixel. */
const FAR = 1e12;

export const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;

export const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

export const fieldsOf = (value: unknown): Fields => (isObject(value) ? value : {});

/** A finite number, or NaN. */
export function finite(value: unknown): number {
  const n = typeof value === "number" ? value : Number(value);
  return Math.abs(n) > FAR ? Math.sign(n) * FAR : n;
}

export const floored = (value: unknown) => Math.floor(finite(value));

export function numberOr(value: unknown, fallback: number): number {
  const n = finite(value ?? fallback);
  return Number.isNaN(n) ? fallback : n;
}

/** `[x, y]` or `{x, y}`, as a list. */
export function pairOf(value: unknown): [unknown, unknown] {
  if (isList(value)) return [value[0], value[1]];
  const { x, y } = fieldsOf(value);
  return [x, y];
}

export const randomBelow = (n: number) => Math.floor(Math.random() * n);
export const clamp = (value: number, low: number, high: number) => Math.min(Math.max(value, low), high);
export const wrap = (n: number, to: number) => ((n % to) + to) % to;
export const radians = (degrees: number) => degrees * (Math.PI / 180);

/** Cosine and sine, exact at right angles, where a rounding error would be floored into a whole pixel. */
export function direction(degrees: number): [number, number] {
  const angle = radians(degrees);
  const [x, y] = [Math.cos(angle), Math.sin(angle)];
  return degrees % 90 === 0 ? [Math.round(x), Math.round(y)] : [x, y];
}
