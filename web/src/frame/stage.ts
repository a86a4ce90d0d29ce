// The canvas: what is on show, whose it is, and where it lies in the frame.
import type { Size } from "../preview/messages.ts";
import type { Frame, Identity } from "../preview/port.ts";
import type { Label } from "../runtime/index.ts";
import type { Picture } from "../worker/messages.ts";

const CSS_PIXELS_PER_PIXEL = 2;
/** Pixels grow on a very large screen, so that the buffer stays within the runtime's limit. */
const LONGEST_AUTOMATIC_SIDE = 2048;
const MAX_LABEL_LENGTH = 200;

const cursors: Record<string, string> = { none: "none", precise: "crosshair" };

export class Stage {
  readonly #canvas = document.querySelector("canvas") as HTMLCanvasElement;
  readonly #context = this.#canvas.getContext("2d") as CanvasRenderingContext2D;
  readonly #label = document.querySelector("p") as HTMLElement;
  /** In CSS pixels. This size serves until the host has one to tell. */
  #room: Size = { width: 512, height: 512 };
  #shown: { identity: Identity; picture: Picture } | null = null;

  /** The buffer size of a piece that has not fixed its own. */
  get automaticSize(): Size {
    const { width, height } = this.#room;
    const scale = Math.max(CSS_PIXELS_PER_PIXEL, Math.ceil(Math.max(width, height) / LONGEST_AUTOMATIC_SIDE));
    return { width: Math.floor(width / scale) || 1, height: Math.floor(height / scale) || 1 };
  }

  resize(room: Size): void {
    this.#room = room;
    this.#fit();
  }

  /** Returns the buffer that was on show before, for reuse. Throws if the pixels do not fit the size. */
  draw(identity: Identity, picture: Picture): ArrayBuffer | null {
    const image = new ImageData(new Uint8ClampedArray(picture.pixels), picture.width, picture.height);
    const { width, height } = image;
    if (this.#canvas.width !== width || this.#canvas.height !== height) {
      Object.assign(this.#canvas, { width, height });
      this.#fit();
    }
    this.#context.putImageData(image, 0, 0);
    const replaced = this.#shown?.picture.pixels ?? null;
    this.#shown = { identity, picture: { width, height, pixels: picture.pixels } };
    return replaced;
  }

  clear(): void {
    this.#shown = null;
    this.#context.clearRect(0, 0, this.#canvas.width, this.#canvas.height);
  }

  /** Copies the pixels that were drawn: reading the canvas back would round translucent ones. */
  capture(): Frame | null {
    if (!this.#shown) return null;
    const { identity, picture } = this.#shown;
    return { ...identity, ...picture, pixels: new Uint8Array(picture.pixels.slice(0)) };
  }

  /** The label lies over the picture and is no part of it, so a blank frame measures as blank. */
  decorate(cursor: string, label: Label | null): void {
    document.body.style.cursor = cursors[cursor] ?? "";
    const text = String(label?.text ?? "").slice(0, MAX_LABEL_LENGTH);
    if (this.#label.textContent !== text) this.#label.textContent = text;
    if (!label) return;
    const [red, green, blue, alpha] = label.color;
    Object.assign(this.#label.style, {
      color: `rgb(${red} ${green} ${blue} / ${alpha / 255})`,
      left: `${label.x * CSS_PIXELS_PER_PIXEL}px`,
      top: `${label.y * CSS_PIXELS_PER_PIXEL}px`,
    });
  }

  toBuffer({ clientX, clientY }: MouseEvent): { x: number; y: number } {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return {
      x: Math.floor(((clientX - left) * this.#canvas.width) / width),
      y: Math.floor(((clientY - top) * this.#canvas.height) / height),
    };
  }

  #fit(): void {
    const { width, height, style } = this.#canvas;
    const fit = Math.min(this.#room.width / width, this.#room.height / height);
    // A whole scale keeps every pixel the same size, which is worth a sliver of margin.
    const scale = fit >= 1 && (fit % 1) * Math.max(width, height) < 4 ? Math.floor(fit) : fit;
    style.width = `${width * scale}px`;
    style.height = `${height * scale}px`;
    style.left = `${Math.floor((this.#room.width - width * scale) / 2)}px`;
    style.top = `${Math.floor((this.#room.height - height * scale) / 2)}px`;
  }
}
