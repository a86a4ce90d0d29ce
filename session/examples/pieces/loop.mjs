// Loop: a round sequencer. Tap a dot to place or remove a note.

const speed = 1;
const size = 1;
const palette = ["#17122b", "#3b3470", "#58c9b9", "#ff7b8a", "#ffe7a3"];

const steps = 16;
const tones = ["c3", "g3", "c4", "d4", "e4", "g4", "a4"];
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
// One row for each ring, from the inside out.
const notes = [
  "x.......x.......",
  "...x.......x..x.",
  "x.....x...x.....",
  "..x......x...x..",
  "....x..x....x...",
  ".x...x....x....x",
  "...x....x....x..",
].map((row) => [...row].map((mark) => mark === "x"));
let position = 2.4; // in steps
let sounding = false;

function place(ring, step, { width, height }) {
  const reach = Math.min(width, height) * 0.44 * size;
  const radius = reach * (0.31 + ring * 0.11);
  const angle = (step / steps - 0.25) * Math.PI * 2;
  return { x: width / 2 + Math.cos(angle) * radius, y: height / 2 + Math.sin(angle) * radius, radius, reach };
}

function play(ring, sound) {
  sound.synth({ tone: tones[ring], type: ring < 2 ? "triangle" : "sine", duration: 0.7, volume: 0.3 });
}

export function sim({ sound }) {
  const before = Math.floor(position);
  position = (position + (speed * 5) / 120) % steps;
  if (!sounding || Math.floor(position) === before) return;
  notes.forEach((row, ring) => {
    if (row[Math.floor(position)]) play(ring, sound);
  });
}

export function paint({ wipe, ink, screen }) {
  const { x, y } = screen.center;
  const { reach } = place(0, 0, screen);
  const hand = (position / steps - 0.25) * Math.PI * 2;
  // At this size a thick line of no length is rounder than a circle.
  const dot = (at, radius, ...color) => ink(...color).line(at.x, at.y, at.x, at.y, radius * 2 + 1);
  wipe(colors[0]);
  ink(colors[1], 50).circle(x, y, reach * 1.07, true, 1, 3);
  for (let sweep = 1; sweep < 10; sweep++)
    ink(colors[2], 7).pie(x, y, reach * 1.07, hand - sweep * 0.13, hand);
  notes.forEach((_, ring) => {
    ink(colors[1], 150).circle(x, y, place(ring, 0, screen).radius);
  });
  ink(colors[4], 200).line(x, y, x + Math.cos(hand) * reach * 1.07, y + Math.sin(hand) * reach * 1.07);

  notes.forEach((row, ring) => {
    const color = colors[2 + Math.floor((ring * 3) / notes.length)];
    row.forEach((on, step) => {
      const at = place(ring, step, screen);
      const since = (position - step + steps) % steps;
      const radius = reach * (0.042 + Math.exp(-since) * 0.025);
      if (!on) {
        dot(at, reach * (step % 4 ? 0.014 : 0.022), colors[1]);
        return;
      }
      // A note leaves a fading arc along its ring.
      for (let tail = 0; tail < 12; tail++) {
        const [from, to] = [tail, tail + 1].map((part) => place(ring, step + part * 0.16, screen));
        ink(color, 180 - tail * 15).line(from.x, from.y, to.x, to.y);
      }
      if (since < 4) ink(color, 162 - since * 40).circle(at.x, at.y, radius + since * reach * 0.04);
      dot(at, radius * 1.6, color, 36);
      dot(at, radius, color);
    });
  });

  const icon = reach * 0.06;
  ink(colors[1]).circle(x, y, reach * (0.17 + (1 - ((position / 4) % 1)) ** 3 * 0.02), true, 1, 6);
  if (sounding) ink(colors[4]).box(x, y, icon * 1.6, "center");
  else ink(colors[4]).tri(x - icon * 0.7, y - icon, x - icon * 0.7, y + icon, x + icon * 1.2, y);
}

export function act({ event: e, screen, sound }) {
  if (!e.is("touch")) return;
  const [dx, dy] = [e.x - screen.width / 2, e.y - screen.height / 2];
  const ring = Math.round((Math.hypot(dx, dy) / place(0, 0, screen).reach - 0.31) / 0.11);
  const step = Math.round((Math.atan2(dy, dx) / (Math.PI * 2) + 1.25) * steps) % steps;
  sounding = ring < 0 ? !sounding : true;
  if (!notes[ring]) return;
  notes[ring][step] = !notes[ring][step];
  if (notes[ring][step]) play(ring, sound);
}
