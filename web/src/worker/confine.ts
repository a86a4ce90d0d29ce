// The frame's policy is what keeps a piece off the network. This closes what a policy cannot.

export function confine(): void {
  // A nested worker would outlast the stall check, and many of them would starve the studio.
  Reflect.deleteProperty(self, "Worker");
  Reflect.deleteProperty(self, "SharedWorker");
  // WebKit offers the cache even to an opaque origin.
  for (let scope = self; scope; scope = Object.getPrototypeOf(scope)) Reflect.deleteProperty(scope, "caches");
  Object.assign(self, {
    // Nothing listens, but a flood would still queue on the frame's thread.
    postMessage() {},
    // The policy's own refusal says only "Failed to fetch".
    fetch: async () => {
      throw new TypeError("fetch is not available: a piece runs with no network.");
    },
  });
}
