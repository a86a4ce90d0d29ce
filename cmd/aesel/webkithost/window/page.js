// Gives the studio's own page its `handlers`. WebKitGTK does not say which frame a message came from,
// so the real handler is in another script world, and relay.js carries messages to it.
const waiting = new Map();
let sent = 0;

const post = (handler) => (body) =>
  new Promise((resolve) => {
    waiting.set(++sent, resolve);
    const detail = [sent, JSON.stringify({ handler, body })];
    document.dispatchEvent(new CustomEvent("aesel-host-message", { detail }));
  });

document.addEventListener("aesel-host-answer", ({ detail: [id, json] }) => {
  waiting.get(id)(JSON.parse(json));
  waiting.delete(id);
});

const messageHandlers = Object.fromEntries(handlers.map((name) => [name, { postMessage: post(name) }]));
Object.defineProperty(window, "webkit", { value: { messageHandlers } });
