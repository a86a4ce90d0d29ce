import { namedEvent, type PieceEvent, pointerEvent } from "./events.ts";
import { Box } from "./helpers/geo.ts";
import type { Point, PointerInput } from "./types.ts";

const SWIPE_PIXELS = 24;
const SWIPE_MS = 400;

interface Drag extends Point {
  w: number;
  h: number;
}

export interface Pen extends Point {
  px: number;
  py: number;
  delta: Point;
  drag: Drag | undefined;
  dragBox: Box | undefined;
  drawing: boolean;
  device: string;
  button: number;
  pressure: number;
  /** Counts from 1, and is free again once the pointer has gone. */
  pointer: number;
  pointerId: number;
  isPrimary: boolean;
}

/** The pointers that are on the piece now. */
export class Pens {
  private readonly pens = new Map<number, Pen>();
  private readonly pressedAtMs = new Map<number, number>();

  all(): Pen[] {
    return [...this.pens.values()].sort((a, b) => a.pointer - b.pointer);
  }

  primary(): Pen | undefined {
    if (this.pens.size === 0) return undefined;
    const primaries = this.all().filter((pen) => pen.isPrimary);
    return primaries.find((pen) => pen.drawing) ?? primaries[0];
  }

  /** Moves a pen and delivers the events that follow. A lifted finger is a pen until they are delivered. */
  apply(input: PointerInput, nowMs: number, deliver: (event: PieceEvent) => void): void {
    const { id, phase, device } = input;
    // A resting mouse would otherwise make the first finger "touch:2".
    if (phase === "down")
      for (const pen of this.all()) if (!pen.drawing && pen.pointerId !== id) this.forget(pen.pointerId);
    const wasDrawing = this.pens.get(id)?.drawing ?? false;
    const pen = this.moved(input);
    this.pens.set(id, pen);

    if (phase === "down") {
      this.pressedAtMs.set(id, nowMs);
      deliver(pointerEvent("touch", pen));
    } else if (phase === "move") {
      deliver(pointerEvent(wasDrawing ? "draw" : "move", pen));
    } else {
      if (wasDrawing) deliver(pointerEvent("lift", pen));
      const quick = nowMs - (this.pressedAtMs.get(id) ?? -Infinity) <= SWIPE_MS;
      const direction = wasDrawing && quick && phase === "up" && pen.isPrimary && swipeDirection(pen);
      if (direction) deliver(namedEvent(`swipe:${direction}`, { ...pen, direction }));
      if (phase === "leave" || device === "touch") this.forget(id);
    }
  }

  private forget(id: number): void {
    this.pens.delete(id);
    this.pressedAtMs.delete(id);
  }

  private moved(input: PointerInput): Pen {
    const { id, phase, device, pressure, isPrimary } = input;
    const before = this.pens.get(id);
    const [x, y] = [Math.floor(input.x), Math.floor(input.y)];
    const { x: px, y: py } = before ?? { x, y };
    const held = phase !== "down" && before?.drawing ? before : undefined;
    const pressed = phase === "down" ? { x, y } : held?.drag;
    const drag = pressed && { x: pressed.x, y: pressed.y, w: x - pressed.x, h: y - pressed.y };
    return {
      x,
      y,
      px,
      py,
      delta: { x: x - px, y: y - py },
      drag,
      // Assigned, because the constructor would turn a side of 0 into 1.
      dragBox: drag && Object.assign(new Box(), drag),
      drawing: phase === "down" || (phase === "move" && held !== undefined),
      device,
      button: held?.button ?? Math.max(input.button, 0),
      pressure,
      pointer: before?.pointer ?? this.firstFreeNumber(),
      pointerId: id,
      isPrimary,
    };
  }

  private firstFreeNumber(): number {
    const gap = this.all().findIndex((pen, index) => pen.pointer !== index + 1);
    return (gap < 0 ? this.pens.size : gap) + 1;
  }
}

function swipeDirection({ drag }: Pen): string | undefined {
  if (!drag || Math.hypot(drag.w, drag.h) < SWIPE_PIXELS) return undefined;
  if (Math.abs(drag.w) >= Math.abs(drag.h)) return drag.w < 0 ? "left" : "right";
  return drag.h < 0 ? "up" : "down";
}
