// Turns the frame's DOM events into the runtime's input. Keys come only while the frame has focus.
import type { Input } from "../runtime/index.ts";
import type { Stage } from "./stage.ts";

type PointerPhase = Extract<Input, { kind: "pointer" }>["phase"];
type KeyInput = Extract<Input, { kind: "key" }>;

export function forwardInput(stage: Stage, forward: (input: Input) => void): void {
  forwardPointers(stage, forward);
  forwardKeys(forward);
}

function forwardPointers(stage: Stage, forward: (input: Input) => void): void {
  const { body } = document;
  const phases: Record<string, PointerPhase> = {
    pointerdown: "down",
    pointermove: "move",
    pointerup: "up",
    pointercancel: "up",
    pointerleave: "leave",
  };
  for (const [name, phase] of Object.entries(phases)) {
    body.addEventListener(name, (event) => {
      const pointer = event as PointerEvent;
      const { pointerId: id, pointerType: device, button, pressure, isPrimary } = pointer;
      forward({
        kind: "pointer",
        phase,
        id,
        device,
        button,
        pressure,
        isPrimary,
        ...stage.toBuffer(pointer),
      });
    });
  }
  body.addEventListener("pointerdown", ({ pointerId }) => {
    window.focus();
    // A drag goes on beyond the frame's edge.
    body.setPointerCapture(pointerId);
  });
  body.addEventListener("contextmenu", (event) => event.preventDefault());

  const onWheel = (event: WheelEvent) => {
    // Until the piece is clicked, the page around it still scrolls. With Ctrl, the wheel zooms.
    if (document.hasFocus() && !event.ctrlKey) event.preventDefault();
    forward({ kind: "wheel", x: event.deltaX, y: event.deltaY });
  };
  body.addEventListener("wheel", onWheel, { passive: false });
}

/** Tab must leave the frame, and shortcuts stay the browser's. */
const belongsToBrowser = (event: KeyboardEvent) =>
  event.ctrlKey || event.metaKey || event.altKey || /^(Tab|Escape|F\d+)$/.test(event.key);

function forwardKeys(forward: (input: Input) => void): void {
  // By physical key, since Shift can change a key's name between its press and its release.
  const held = new Map<string, KeyInput>();

  function release(code: string): void {
    const pressed = held.get(code);
    held.delete(code);
    if (pressed) forward({ ...pressed, phase: "up", repeat: false });
  }

  function releaseAll(): void {
    for (const code of held.keys()) release(code);
  }

  addEventListener("keydown", (event) => {
    if (!belongsToBrowser(event)) event.preventDefault();
    const { key, code, repeat, shiftKey: shift, altKey: alt, ctrlKey: ctrl } = event;
    const pressed: KeyInput = { kind: "key", phase: "down", key, repeat, shift, alt, ctrl };
    if (!held.has(code)) held.set(code, pressed);
    forward(pressed);
  });
  // macOS sends no release for a key that was pressed with Command.
  addEventListener("keyup", ({ key, code }) => (key === "Meta" ? releaseAll() : release(code)));
  addEventListener("blur", releaseAll);
}
