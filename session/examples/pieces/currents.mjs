// Currents: threads of colour follow an unseen wind. Drag to stir it.

const speed = 1;
const size = 1;
const palette = ["#120f2a", "#2c3f9e", "#27b5c9", "#ff7a9c", "#ffefc2"];

const length = 20; // points in a thread
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
const threads = Array.from({ length: 520 }, (_, i) => ({
  u: (i * 0.7549) % 1,
  v: (i * 0.5698) % 1,
  age: (i * 0.618) % 1,
}));
const eddy = { u: 0.5, v: 0.5, strength: 0 };
let time = 0;

// The palette as a ramp: 0 is its first colour and 1 its last.
function ramp(t) {
  const at = Math.max(0, Math.min(0.999, t)) * (colors.length - 1);
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, i) => channel + (to[i] - channel) * (at % 1));
}

const shades = Array.from({ length: 48 }, (_, i) => ramp(i / 46));

// The wind runs along the contours of a few crossed waves, so threads swirl but never bunch up.
function wind(x, y, eddyX, eddyY) {
  const first = Math.cos(x * 5.2 + y * 2.1 + time * 0.11 + 1);
  const second = Math.cos(y * 6.3 - x * 2.6 - time * 0.08);
  const third = Math.cos(x * 9 + y * 8 + time * 0.05) * 0.25;
  const swirl = (eddy.strength * 200) / (1 + 30 * ((x - eddyX) ** 2 + (y - eddyY) ** 2)) ** 2;
  const dx = 2.1 * first + 6.3 * second + 8 * third - swirl * (y - eddyY) + 3;
  const dy = -5.2 * first + 2.6 * second - 9 * third + swirl * (x - eddyX) - 1;
  const force = Math.sqrt(dx * dx + dy * dy) + 0.01;
  return { dx: dx / force, dy: dy / force };
}

export function sim() {
  time += speed / 120;
  eddy.strength *= 0.997;
}

export function paint({ wipe, ink, screen }) {
  const { width, height } = screen;
  const unit = Math.sqrt(width * height) * size;
  const [eddyX, eddyY] = [(eddy.u * width) / unit, (eddy.v * height) / unit];
  wipe(colors[0]);
  threads.forEach(({ u, v, age }, n) => {
    let [x, y] = [((u * 1.2 - 0.15) * width) / unit, ((v * 1.2 - 0.1) * height) / unit];
    // A thread grows from its root, then draws its tail after it.
    const head = ((age + time * 0.12) % 1) * length * 2;
    const tone = 0.62 + Math.sin(x * 3.4 + y * 2.6 + time * 0.1) * 0.26 + Math.sin(n) * 0.12;
    const thickness = n % 5 === 0 ? 3 : 1;
    for (let i = 0; i < Math.min(head, length); i++) {
      const { dx, dy } = wind(x, y, eddyX, eddyY);
      const stride = 0.017 * Math.min(1, head - i);
      const [toX, toY] = [x + dx * stride, y + dy * stride];
      const light = 1 - (head - i) / length;
      if (light > 0)
        ink(shades[Math.round(46 * tone * Math.sqrt(light))]).line(
          x * unit,
          y * unit,
          toX * unit,
          toY * unit,
          thickness,
        );
      [x, y] = [toX, toY];
    }
  });
}

export function act({ event: e, screen }) {
  if (!e.is("touch") && !e.is("draw")) return;
  Object.assign(eddy, { u: e.x / screen.width, v: e.y / screen.height, strength: 1 });
}
