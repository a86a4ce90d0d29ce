import type { Point } from "../types.ts";
import { clamp, randomBelow } from "../values.ts";
import * as p2 from "./p2.ts";

export { default as cssColors } from "color-name";
export { mat3, mat4, quat, vec2, vec3, vec4 } from "gl-matrix";
export { clamp, radians, wrap } from "../values.ts";
export * from "./num-color.ts";
export { p2 };

interface Segment {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

export const rand = () => Math.random();
export const randInt = (most: number) => randomBelow(most + 1);
export const randIntRange = (least: number, most: number) => least + randInt(most - least);
export const randIntArr = (most: number, count: number) => Array.from({ length: count }, () => randInt(most));
export const randInd = (list: unknown[]) => randomBelow(list.length);
export const lerp = (a: number, b: number, t: number) => a + (b - a) * clamp(t, 0, 1);
export const degrees = (radians: number) => radians * (180 / Math.PI);
export const even = (n: number | bigint) => Number(n) % 2 === 0;
export const odd = (n: number | bigint) => !even(n);

export function map(value: number, inLow: number, inHigh: number, outLow: number, outHigh: number): number {
  return ((value - inLow) * (outHigh - outLow)) / (inHigh - inLow) + outLow;
}

export function dist(...args: [Point, Point] | [number, number, number, number]): number {
  if (typeof args[0] === "object") return p2.dist(args[0], args[1] as Point);
  const [x1, y1, x2, y2] = args as number[];
  return Math.hypot(x2 - x1, y2 - y1);
}

/** Whether two segments cross or touch. Parallel ones never do. */
export function intersects(a: Segment, b: Segment): boolean {
  const cross = (p: Point, q: Point) => p.x * q.y - p.y * q.x;
  const [alongA, alongB] = [a, b].map(({ x0, y0, x1, y1 }) => p2.of(x1 - x0, y1 - y0));
  const between = p2.of(b.x0 - a.x0, b.y0 - a.y0);
  return [alongA, alongB]
    .map((along) => cross(between, along) / cross(alongA, alongB))
    .every((t) => t >= 0 && t <= 1);
}

/** Gradient noise whose gradients are, as on AC, new on every call: it is not smooth. */
export function perlin(x: number, y = 0): number {
  const [u, v] = [x - Math.floor(x), y - Math.floor(y)];
  const corner = (dx: number, dy: number) => p2.rot(p2.of(u - dx, v - dy), Math.random() * 2 * Math.PI).x;
  const ease = (t: number) => t * t * t * (t * (t * 6 - 15) + 10);
  return lerp(lerp(corner(0, 0), corner(1, 0), ease(u)), lerp(corner(0, 1), corner(1, 1), ease(u)), ease(v));
}
