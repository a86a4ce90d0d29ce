// Mandala: every stroke is mirrored around the centre. Draw; press space or tap twice to clear.

const speed = 1;
const size = 1;
const palette = ["#140c24", "#3fa7b8", "#e85d9b", "#ffb257", "#fff4d6"];

const arms = 10;
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));

// Strokes are points about the centre, where 1 is the edge, so they survive a resize.
let strokes = [];
let drawn = 0; // how many are on the screen
let hue = 0;
let time = 0;
let lastTap = -1;

// The palette's four inks, as a loop.
function inkAt(t) {
  const [from, to] = [0, 1].map((next) => colors[1 + ((Math.floor(t) + next) % 4)]);
  return from.map((channel, i) => channel + (to[i] - channel) * (t % 1));
}

// It starts with rings of petals, each ring a few nested arches.
export function boot() {
  const rings = [
    [0.72, 0.98, 0],
    [0.5, 0.82, 1],
    [0.3, 0.6, 0],
    [0.16, 0.38, 1],
    [0.03, 0.2, 0],
  ];
  rings.forEach(([inner, outer, shift], ring) => {
    for (let nested = 1; nested > 0.2; nested -= 0.19) {
      const at = (t) => {
        const radius = inner + (outer - inner) * nested * (t + Math.sin(t * Math.PI * 2) * 0.13);
        const angle = (shift + nested * (1 - t * t)) * (Math.PI / arms);
        return [Math.cos(angle) * radius, Math.sin(angle) * radius];
      };
      for (let i = 0; i < 14; i++) {
        strokes.push({
          from: at(i / 14),
          to: at((i + 1) / 14),
          color: inkAt(ring * 0.72 + (1 - nested) * 0.7),
        });
      }
    }
  });
}

export function sim() {
  time += 1 / 120;
}

export function paint({ wipe, ink, screen }) {
  const { x, y } = screen.center;
  const radius = Math.min(x, y) * 0.9 * size;
  if (drawn === 0) {
    wipe(colors[0]);
    for (let glow = 1; glow < 7; glow++) ink(colors[2], 5).circle(x, y, radius * glow * 0.2, true, 1, 4);
    ink(colors[1]).write("draw", { x: 8, y: screen.height - 16 });
  }
  for (const { from, to, color } of strokes.slice(drawn)) {
    for (let arm = 0; arm < arms * 2; arm++) {
      const turn = (Math.floor(arm / 2) / arms) * Math.PI * 2;
      const [cos, sin, mirror] = [Math.cos(turn) * radius, Math.sin(turn) * radius, arm % 2 ? -1 : 1];
      const place = ([u, v]) => [x + u * cos - v * mirror * sin, y + u * sin + v * mirror * cos];
      ink(color, 12).line(...place(from), ...place(to), 5);
      ink(color).line(...place(from), ...place(to));
    }
  }
  drawn = strokes.length;
  return false; // Nothing moves until the next stroke.
}

export function act({ event: e, screen, needsPaint }) {
  const radius = Math.min(screen.width, screen.height) * 0.45 * size;
  const point = (x, y) => [(x - screen.width / 2) / radius, (y - screen.height / 2) / radius];
  if (e.is("draw")) {
    hue += 0.02 * speed;
    strokes.push({ from: point(e.x - e.delta.x, e.y - e.delta.y), to: point(e.x, e.y), color: inkAt(hue) });
  }
  if (e.is("keyboard:down:space") || (e.is("touch") && time - lastTap < 0.3)) [strokes, drawn] = [[], 0];
  if (e.is("touch")) lastTap = time;
  if (e.is("reframed")) drawn = 0;
  needsPaint();
}
