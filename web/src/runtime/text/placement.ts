import { type Fields, numberOr } from "../values.ts";

const axes = {
  x: { near: "left", far: "right" },
  y: { near: "top", far: "bottom" },
};

export const isCentred = (pos: Fields, axis: "x" | "y") =>
  typeof pos.center === "string" && pos.center.includes(axis);

/** Where something `size` long starts along an axis with `room` on it, or NaN when `pos` does not say. */
export function place(pos: Fields, axis: "x" | "y", size: number, room: number): number {
  if (isCentred(pos, axis)) return numberOr(pos[axis], room / 2) - size / 2;
  const { near, far } = axes[axis];
  return numberOr(pos[near], numberOr(room - numberOr(pos[far], NaN) - size, numberOr(pos[axis], NaN)));
}
