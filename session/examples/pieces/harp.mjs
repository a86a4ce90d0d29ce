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
let quiet = 0;

function colorOf(i) {
  const at = 2 + (i / count) * 2;
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, c) => channel + (to[c] - channel) * (at % 1));
}

function place(i, { width, height }) {
  const along = i / (count - 1);
  const top = height * (0.16 + 0.2 * along + 0.05 * Math.sin(along * 6));
  return { x: width * (0.1 + 0.8 * along), top, bottom: height * (0.88 - 0.26 * along ** 1.4) };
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
    const breeze = quiet > 2 ? Math.max(0, Math.sin(time * 0.9 - i * 0.4)) ** 4 * 0.8 : 0;
    string.energy += (breeze - string.energy) * 0.009 * speed;
  });
}

export function paint({ wipe, ink, screen }) {
  const { width, height } = screen;
  wipe(colors[0]);
  for (let ring = 1; ring < 8; ring++) {
    ink(colors[1], 14).circle(width / 2, height / 2, Math.max(width, height) * ring * 0.07, true, 1, 4);
  }
  const places = strings.map((_, i) => place(i, screen));
  places.slice(1).forEach((to, i) => {
    const from = places[i];
    ink(colors[1]).line(from.x, from.top, to.x, to.top, 5).line(from.x, from.bottom, to.x, to.bottom, 5);
  });

  strings.forEach(({ energy }, i) => {
    const { x, top, bottom } = places[i];
    const reach = (energy * width * 0.5) / count;
    const curve = (swing) =>
      Array.from({ length: 25 }, (_, step) => {
        const along = step / 24;
        return [x + 0.5 + Math.sin(along * Math.PI) * swing, top + (bottom - top) * along];
      });
    const color = colorOf(i);
    for (const spread of [1, 0.66, 0.33]) {
      ink(color, 10 + energy * 26).shape([...curve(reach * spread), ...curve(-reach * spread).reverse()]);
    }
    ink(color, 150 + energy * 105).poly(curve(reach * Math.sin(time * (14 + i) + i * 2)));
    ink(color).circle(x, top, 2, true).circle(x, bottom, 2, true);
  });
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
