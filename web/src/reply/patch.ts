// Applies the core's patches to the element of a streaming reply.

export interface Patch {
  html: string;
}

/** `root` starts empty, and nothing else may change what is in it while the reply streams. */
export function applyPatches(root: HTMLElement, patches: Patch[]): void {
  for (const { html } of patches) root.innerHTML = html;
}
