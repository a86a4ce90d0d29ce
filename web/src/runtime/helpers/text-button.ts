import { textWidth } from "../text/measure.ts";
import { place } from "../text/placement.ts";
import { type Fields, fieldsOf } from "../values.ts";
import { Button } from "./button.ts";
import { Box } from "./geo.ts";

const INSET = 4;
const HEIGHT = 18;

/** Fill, outline and text colours. */
type Scheme = unknown[];
type Drawing = Record<"ink" | "box" | "write", (...args: unknown[]) => unknown>;

export class TextButton {
  btn = new Button();
  txt = "";

  constructor(text: unknown = "Button", pos: Fields = {}) {
    this.reposition(pos, text);
  }

  get width() {
    return textWidth(this.txt) + 2 * INSET;
  }

  get height() {
    return HEIGHT;
  }

  get box() {
    return this.btn.box;
  }

  get down() {
    return this.btn.down;
  }

  set down(down: boolean) {
    this.btn.down = down;
  }

  get disabled() {
    return this.btn.disabled;
  }

  set disabled(disabled: boolean) {
    this.btn.disabled = disabled;
  }

  act(...args: Parameters<Button["act"]>): void {
    this.btn.act(...args);
  }

  reposition(pos: Fields = { ...this.box }, text: unknown = this.txt): void {
    this.txt = String(text);
    const screen = fieldsOf(pos.screen);
    const x = Math.floor(place(pos, "x", this.width, Number(screen.width))) || 0;
    const y = Math.floor(place(pos, "y", HEIGHT, Number(screen.height))) || 0;
    this.btn.box = new Box(x, y, this.width, HEIGHT);
  }

  paint(
    api: Drawing,
    scheme: Scheme = [0, 255, 255],
    downScheme: Scheme = [255, 0, 0],
    disabledScheme: Scheme = [64, 127, 127],
  ): void {
    const [fill, outline, text] = this.disabled ? disabledScheme : this.down ? downScheme : scheme;
    const { x, y, w, h } = this.box;
    // A piece may pass only `{ ink }`, so the other calls come from its chain.
    const chain = api.ink(fill) as Drawing;
    chain.box(x, y, w, h);
    chain.ink(outline);
    chain.box(x, y, w, h, "outline");
    chain.ink(text);
    chain.write(this.txt, x + INSET, y + INSET);
  }
}
