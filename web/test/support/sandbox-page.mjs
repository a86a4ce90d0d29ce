// The script of the page that sandbox.mjs serves.
import { wrapACRuntime } from "../../src/preview/ac-runtime.ts";
import { createPreview } from "../../src/preview/host.ts";
import { createSound } from "../../src/sound/api.ts";
import { Mixer } from "../../src/sound/mixer.ts";

const PATIENCE_MS = 90_000;
const events = [];
const jumps = [];
const preview = createPreview(document.querySelector("#stage"), {
  params: ["one"],
  onJump: (name) => jumps.push(name),
});
preview.on((event) => events.push(event));
let requestID = 0;

const current = () => events.filter((event) => event.requestID === requestID);

function load(source, storeKey = "notebook") {
  preview.load({ sessionID: "notebook", revision: 7, requestID: ++requestID, source, storeKey });
}

function eventOf(kinds, pattern = "") {
  const matches = ({ kind, event }) =>
    kinds.split(" ").includes(kind) && new RegExp(pattern).test(event?.message ?? "");
  return new Promise((resolve, reject) => {
    const late = () => reject(new Error(`no ${kinds} ${pattern} in ${JSON.stringify(current().slice(-5))}`));
    const timer = setTimeout(late, PATIENCE_MS);
    const stop = preview.on((event) => event.requestID === requestID && matches(event) && finish(event));
    function finish(event) {
      stop();
      clearTimeout(timer);
      resolve(event);
    }
    const earlier = current().find(matches);
    if (earlier) finish(earlier);
  });
}

function run(source, storeKey) {
  load(source, storeKey);
  return eventOf("painted failed stalled");
}

async function shown() {
  const frame = await preview.capture();
  return frame && { ...frame, pixels: [...frame.pixels.subarray(0, 4)] };
}

Object.assign(window, { preview, events, jumps, current, load, eventOf, run, shown });
Object.assign(window, { wrapACRuntime, createSound, Mixer });
