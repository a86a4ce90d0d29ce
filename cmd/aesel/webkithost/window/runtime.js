// Runs in the page of Aesthetic Computer's runtime, and passes its evidence to the host.
addEventListener(
  "aesel-preview",
  ({ detail }) => window.webkit.messageHandlers.evidence.postMessage(JSON.stringify(detail)),
  { capture: true },
);
