// Runs in the host's script world, in the studio's top frame alone. page.js is its other half.
document.addEventListener("aesel-host-message", async ({ detail: [id, json] }) => {
  const answer = await window.webkit.messageHandlers.host.postMessage(json);
  document.dispatchEvent(new CustomEvent("aesel-host-answer", { detail: [id, answer] }));
});
