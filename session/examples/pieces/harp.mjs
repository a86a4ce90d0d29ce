// Harp: drag across the strings, or play the keys A to L.

const speed = 1;
const size = 1;
const palette = ["#10142e", "#27407a", "#2fb5c4", "#ff8fb1", "#fff0c2"];

const scale = [0, 2, 4, 7, 9];
const keys = "asdfghjkl";
const count = Math.max(5, Math.round(15 / size));
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
// They start as if just strummed.
const strings = Array.from({ length: count }, (_, i) => ({ energy: 0.25 + 0.75 * Math.sin(i * 0.5) ** 2 }));
let time = 0;
let quiet = 2; // seconds since the last pluck

function place(i, { width, height }) {
  const along = i / (count - 1);
  const top = height * (0.16 + 0.2 * along + 0.05 * Math.sin(along * 6));
  return { x: width * (0.1 + 0.8 * along), top, bottom: height * (0.88 - 0.1 * along - 0.16 * along ** 2) };
}

function pluck(i, sound) {
  if (!strings[i]) return;
  strings[i].energy = 1;
  quiet = 0;
  const semitones = scale[i % scale.length] + 12 * (Math.floor(i / scale.length) % 4);
  const tone = 196 * 2 ** (semitones / 12);
  sound.synth({ type: "pluck", tone, duration: 1.8, volume: 0.5, pan: i / count - 0.5 });
}

export function sim() {
  time += speed / 120;
  quiet += speed / 120;
  strings.forEach((string, i) => {
    // Left alone, a silent breeze keeps them moving.
    const breeze = quiet > 2 ? Math.max(0, Math.sin(time * 1.1 - i * 0.6)) ** 2 * 1.2 : 0;
    string.energy += (breeze - string.energy) * 0.009 * speed;
  });
}

export function paint({ wipe, ink, num, screen }) {
  const { width, height } = screen;
  const places = strings.map((_, i) => place(i, screen));
  const beam = Math.max(3, Math.min(width, height) / 28);
  wipe(colors[0]);
  for (let ring = 5; ring > 0; ring--) {
    const glow = num.shiftRGB(colors[0], colors[1], (6 - ring) * 0.09);
    ink(glow).circle(width * 0.45, height / 2, Math.max(width, height) * ring * 0.1, true, 1, 4);
  }
  for (let mote = 1; mote < 60; mote++) {
    const x = ((mote * 0.7549) % 1) * width + Math.sin(time + mote) * 4;
    const y = (1 - ((mote * 0.5698 + time * 0.02) % 1)) * height;
    ink(colors[2 + (mote % 3)], 90 + 70 * Math.sin(time * 2 + mote)).box(x, y, mote % 7 ? 1 : 2);
  }

  strings.forEach(({ energy }, i) => {
    const { x, top, bottom } = places[i];
    const reach = (energy * width * 0.5) / count;
    const curve = (swing) =>
      Array.from({ length: 25 }, (_, step) => {
        const along = step / 24;
        return [x + 0.5 + Math.sin(along * Math.PI) * swing, top + (bottom - top) * along];
      });
    const color = colors[2 + (Math.floor(i / scale.length) % 3)]; // one for each octave
    for (const spread of [1, 0.66, 0.33]) {
      ink(color, 14 + energy * 46).shape([...curve(reach * spread), ...curve(-reach * spread).reverse()]);
    }
    ink(color).poly(curve(reach * Math.sin(time * (14 + i) + i * 2)));
  });

  // The frame, its lit edge, and a peg at each end of a string.
  for (const end of ["top", "bottom"]) {
    const edge = Array.from({ length: 49 }, (_, step) => place((step / 45 - 0.033) * (count - 1), screen));
    ink(colors[2]).pline(
      edge.map((at) => [at.x, at[end] - 1]),
      beam,
    );
    ink(colors[1]).pline(
      edge.map((at) => [at.x, at[end]]),
      beam,
    );
    for (const at of places) ink(colors[4]).line(at.x, at[end], at.x, at[end], 3);
  }
  ink(colors[2], 170).write("strum", { center: "x", y: height - 18 });
}

export function act({ event: e, screen, sound }) {
  const position = (x) => ((x / screen.width - 0.1) / 0.8) * (count - 1);
  if (e.is("touch")) pluck(Math.round(position(e.x)), sound);
  if (e.is("draw")) {
    const [from, to] = [position(e.x - e.delta.x), position(e.x)].sort((a, b) => a - b);
    for (let i = Math.floor(from) + 1; i <= to; i++) pluck(i, sound);
  }
  if (e.is("keyboard:down") && !e.repeat) pluck(keys.indexOf(e.key.toLowerCase()), sound);
}
