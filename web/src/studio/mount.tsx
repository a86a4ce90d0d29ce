// Where Preact meets plain elements: the preview, replies as they stream, and the focus.
import { useLayoutEffect, useRef } from "preact/hooks";

export function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string) {
  return Object.assign(document.createElement(tag), { className });
}

export function Mount({ node }: { node: HTMLElement }) {
  const slot = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => slot.current?.replaceChildren(node), [node]);
  return <div class="mount" ref={slot} />;
}

/** A ref that moves the focus to an element as it appears. */
export function takeFocus(target: HTMLElement | null): void {
  // A ref can be set before its element is in the document.
  queueMicrotask(() => target?.focus());
}
