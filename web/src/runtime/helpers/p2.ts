// Arithmetic on { x, y }. Angles are in radians.
import type { Point } from "../types.ts";

const spread = (value: Point | number) => (typeof value === "number" ? { x: value, y: value } : value);

export const of = (x: number, y = x): Point => ({ x, y });
export const add = (a: Point, b: Point | number) => of(a.x + spread(b).x, a.y + spread(b).y);
export const sub = (a: Point, b: Point | number) => of(a.x - spread(b).x, a.y - spread(b).y);
export const mul = (a: Point, b: Point | number) => of(a.x * spread(b).x, a.y * spread(b).y);
export const div = (a: Point, b: Point | number) => of(a.x / spread(b).x, a.y / spread(b).y);
export const mid = (a: Point, b: Point) => div(add(a, b), 2);
export const len = ({ x, y }: Point) => Math.hypot(x, y);
export const norm = (a: Point) => div(a, len(a) || 1);
export const floor = ({ x, y }: Point) => of(Math.floor(x), Math.floor(y));
export const dist = (a: Point, b: Point) => len(sub(b, a));
export const angle = (from: Point, to: Point) => Math.atan2(to.y - from.y, to.x - from.x);
export const dot = (a: Point, b: Point) => a.x * b.x + a.y * b.y;

export function rot({ x, y }: Point, by: number): Point {
  return of(x * Math.cos(by) - y * Math.sin(by), x * Math.sin(by) + y * Math.cos(by));
}
