// Sand: pour coloured sand and watch it settle in layers. Press space to empty the jar.

const speed = 1;
const size = 1;
const palette = ["#1e1433", "#6b3a7d", "#d9536f", "#f5a05a", "#fdeec8"];

const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
const shadeCount = 64;
let columns, rows, grain, cells, picture;
let spout = null; // where the person is pouring
let time = 0;
let owed = 0;

// The palette as a ramp: 0 is its first colour and 1 its last.
function ramp(t) {
  const at = Math.max(0, Math.min(0.999, t)) * (colors.length - 1);
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, i) => channel + (to[i] - channel) * (at % 1));
}

const shades = [
  colors[0],
  ...Array.from({ length: shadeCount }, (_, i) => ramp(0.2 + (0.8 * i) / shadeCount)),
];

// A cell is 0 when empty, or else a shade, a little speckled.
function shadeAt(t) {
  const wave = 0.5 + Math.sin(t) * 0.33 + Math.sin(t * 2.7) * 0.12;
  return 1 + Math.floor((wave + (Math.random() - 0.5) * 0.08) * (shadeCount - 1));
}

function fillJar({ screen, painting }, level) {
  grain = Math.max(1, Math.round((Math.sqrt(screen.width * screen.height) / 170) * size));
  [columns, rows] = [Math.ceil(screen.width / grain), Math.ceil(screen.height / grain)];
  cells = new Uint8Array(columns * rows);
  picture = painting(columns, rows);
  for (let x = 0; x < columns; x++) {
    let y = rows - 1;
    for (let layer = 0; layer < 12 * level; layer++) {
      const dune = 1 - Math.abs(Math.sin((x / columns) * (3 + (layer % 3)) + layer * 2.1));
      const top = y - rows * 0.012 - dune * Math.min(rows, columns * 1.2) * 0.06;
      for (; y > Math.max(top, 0); y--) cells[y * columns + x] = shadeAt(layer * 1.25);
    }
  }
}

function fall() {
  time += 1 / 60;
  const from = spout ?? { x: columns * (0.5 + Math.sin(time * 0.3 + 0.5) * 0.36), y: 0 };
  // Left alone, it stops pouring when the jar is nearly full.
  if (spout || !cells[Math.floor(rows * 0.25) * columns + Math.floor(from.x) + 6]) {
    for (let i = 0; i < (spout ? 8 : 3); i++) {
      const x = Math.floor(from.x + (Math.random() - 0.5) * 5);
      if (x >= 0 && x < columns)
        cells[Math.floor(from.y + Math.random() * 3) * columns + x] ||= shadeAt(time * 0.4);
    }
  }
  for (let here = cells.length - columns - 1; here >= 0; here--) {
    if (!cells[here]) continue;
    const below = here + columns;
    if (cells[below] && cells[below - 1] && cells[below + 1]) continue;
    const side = cells[below] ? (Math.random() < 0.5 ? -1 : 1) : 0;
    const x = (here % columns) + side;
    if (x < 0 || x >= columns || cells[below + side] || Math.random() < 0.1) continue;
    cells[below + side] = cells[here];
    cells[here] = 0;
  }
}

export function boot(api) {
  fillJar(api, 1);
  for (let i = 0; i < rows; i++) fall();
}

export function sim() {
  for (owed += speed / 2; owed >= 1; owed--) fall();
}

export function paint({ ink, paste, screen }) {
  const { width, height } = screen;
  for (let y = 0; y < height; y += 4) ink(ramp((y / height) * 0.3)).box(0, y, width, 4);
  const { pixels } = picture;
  for (let i = 0; i < cells.length; i++) {
    const shade = shades[cells[i]];
    pixels[i * 4] = shade[0];
    pixels[i * 4 + 1] = shade[1];
    pixels[i * 4 + 2] = shade[2];
    pixels[i * 4 + 3] = cells[i] ? 255 : 0;
  }
  paste(picture, 0, 0, grain);
  ink(colors[4]).write(" hold to pour ", { center: "x", y: height - 14 }, colors[0]);
}

export function act(api) {
  const { event: e } = api;
  if (e.is("touch") || e.is("draw")) spout = { x: e.x / grain, y: e.y / grain };
  if (e.is("lift")) spout = null;
  if (e.is("reframed")) fillJar(api, 1);
  if (e.is("keyboard:down:space")) fillJar(api, 0);
}
