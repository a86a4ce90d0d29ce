import type { PieceEvent } from "../events.ts";
import { Box } from "./geo.ts";

type Callback = (button: Button) => unknown;
type Moment =
  "down" | "push" | "cancel" | "up" | "over" | "rollover" | "out" | "rollout" | "scrub" | "hover" | "leave";
type Callbacks = Partial<Record<Moment, Callback>>;

/** A rectangle that follows presses. It draws nothing itself. */
export class Button {
  box: Box;
  down = false;
  over = false;
  disabled = false;
  /** The pointer that holds it or slid onto it, so that another finger elsewhere changes nothing. */
  #holder: unknown;
  #hovered = false;

  constructor(...args: ConstructorParameters<typeof Box>) {
    this.box = new Box(...args);
  }

  paint(draw: Callback): void {
    if (!this.disabled) draw(this);
  }

  act(event: PieceEvent, given: Callback | Callbacks = {}): void {
    if (this.disabled) return;
    const callbacks = typeof given === "function" ? { push: given } : given;
    const inside = new Box(this.box).contains({ x: Number(event.x), y: Number(event.y) });
    const isFree = !this.down && !this.over;
    const mine = isFree || this.#holder === undefined || this.#holder === event.pointer;
    if (event.is("touch:any") && inside && !this.down) this.#press(event, callbacks);
    else if (event.is("draw:any") && mine) this.#drag(event, inside, callbacks);
    else if (event.is("lift:any") && mine) this.#release(inside, callbacks);
    else if (event.is("move") && inside !== this.#hovered) {
      this.#hovered = inside;
      (inside ? callbacks.hover : callbacks.leave)?.(this);
    }
  }

  #press(event: PieceEvent, callbacks: Callbacks): void {
    this.down = this.over = true;
    this.#holder = event.pointer;
    if (callbacks.down?.(this) === false) this.down = this.over = false;
  }

  #drag(event: PieceEvent, inside: boolean, callbacks: Callbacks): void {
    if (inside !== this.over) {
      this.over = inside;
      if (inside) this.#holder = event.pointer;
      (inside ? (callbacks.rollover ?? callbacks.over) : (callbacks.rollout ?? callbacks.out))?.(this);
    }
    if (this.down) callbacks.scrub?.(this);
  }

  #release(inside: boolean, callbacks: Callbacks): void {
    const wasDown = this.down;
    this.down = this.over = false;
    this.#holder = undefined;
    if (!wasDown) return;
    (inside ? callbacks.push : callbacks.cancel)?.(this);
    callbacks.up?.(this);
  }
}
