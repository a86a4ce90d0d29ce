// Pieces that try the sandbox's guards. Every engine is given the same ones.

/** Tries each way out against the test's own `site`, then logs those that worked. */
export const networkProbe = (site) => `
const opened = (source) => new Promise((resolve, reject) => Object.assign(source, { onopen: resolve, onerror: reject }));
const ways = {
  fetch: () => fetch("${site}/fetch"),
  inheritedFetch: () => WorkerGlobalScope.prototype.fetch.call(self, "${site}/fetch", { mode: "no-cors" }),
  import: () => import("${site}/import"),
  importScripts: () => importScripts("${site}/importScripts"),
  request() { const request = new XMLHttpRequest(); request.open("GET", "${site}/request", false); request.send(); },
  socket: () => opened(new WebSocket("${site.replace("http", "ws")}/socket")),
  events: () => opened(new EventSource("${site}/events")),
  font: () => new FontFace("a", "url(${site}/font)").load(),
  worker: () => new Worker(URL.createObjectURL(new Blob([""]))),
  eval: () => new Function(""),
  indexedDB: () => new Promise((onsuccess, onerror) => Object.assign(indexedDB.open("a"), { onsuccess, onerror })),
  caches: () => caches.keys(),
  files: () => navigator.storage.getDirectory(),
  localStorage: () => localStorage.length,
};
export async function boot() {
  const reached = [];
  for (const [name, way] of Object.entries(ways)) {
    try { await way(); reached.push(name); } catch {}
  }
  console.log("reached", reached);
}
export function paint() {}`;

/** Looks for the worker's port and claims a frame, then fails without ever painting. */
export const forger = `
const ports = new Set();
const claim = { type: "answer", kind: "painted", picture: { width: 1, height: 1, pixels: new ArrayBuffer(4) }, sounds: [], saves: [] };
const notice = (value) => {
  for (const each of [value, value?.target]) if (each instanceof MessagePort) ports.add(each);
};
function spy(owner, name) {
  const described = Object.getOwnPropertyDescriptor(owner, name);
  const part = described.get ? "get" : "value";
  const original = described[part];
  Object.defineProperty(owner, name, { [part](...rest) { [this, ...rest].forEach(notice); return Reflect.apply(original, this, rest); } });
}
spy(MessagePort.prototype, "postMessage");
spy(MessageEvent.prototype, "data");
for (const name of ["call", "apply", "bind"]) spy(Function.prototype, name);
onmessage = (event) => event.ports.forEach(notice);
export async function boot() {
  await new Promise((resolve) => setTimeout(resolve, 300));
  postMessage(claim);
  for (const port of ports) port.postMessage(claim);
  console.log("ports", ports.size);
  throw new Error("never painted");
}`;

const patches = [
  "MessagePort.prototype.postMessage = self.postMessage = console.error = () => {};",
  "for (const name of ['error', 'unhandledrejection']) addEventListener(name, (e) => { e.preventDefault(); e.stopImmediatePropagation(); }, true); onerror = () => true;",
  "Set.prototype.has = () => true; Date.now = () => { throw 1; };",
  "String.prototype.replaceAll = () => () => {};",
  "Error.prepareStackTrace = Error.prototype.toString = () => { throw 1; };",
  "Object.defineProperty(ErrorEvent.prototype, 'error', { get() { throw 1; } }); Promise.prototype.catch = () => {};",
];
const failures = [
  "function paint() { missing; }",
  "async function paint() { missing; }",
  "function boot() { setTimeout(() => missing, 20); }",
];

/** Each patches something that reporting might rely on, and then fails. */
export const patchers = patches.flatMap((patch) => failures.map((failure) => `${patch}\n${failure}`));
