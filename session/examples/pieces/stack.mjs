// Stack: tap to drop each slab on the tower. Whatever hangs over is cut off.

const speed = 1;
const size = 1;
const palette = ["#191a3e", "#4a4e9c", "#e06c9f", "#ffb38a", "#fff1d0"];

const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
// A slab's place and size are [along, across], on a base that is 1 wide.
let tower = [];
let slab;
let scraps = [];
let camera = 0;
let time = 0;
let score = null; // null until the first tap

// The palette as a ramp: 0 is its first colour and 1 its last.
function ramp(t) {
  const at = Math.max(0, Math.min(0.999, t)) * (colors.length - 1);
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, i) => channel + (to[i] - channel) * (at % 1));
}

function build() {
  tower = Array.from({ length: 14 }, (_, level) => ({
    at: [level * 0.008 + Math.sin(level * 2) * 0.025, level * 0.008 + Math.cos(level * 3) * 0.025],
    span: [1.25 - level * 0.02, 1.25 - level * 0.02],
    level,
  }));
  camera = tower.length;
  nextSlab();
}

function nextSlab() {
  const top = tower.at(-1);
  slab = { at: [...top.at], span: [...top.span], level: top.level + 1 };
  time = 0;
  slide();
}

function slide() {
  const axis = slab.level % 2;
  slab.at[axis] = tower.at(-1).at[axis] - Math.cos(time * 1.7) * 1.2;
}

function drop(sound) {
  const axis = slab.level % 2;
  const top = tower.at(-1);
  const miss = slab.at[axis] - top.at[axis];
  if (Math.abs(miss) >= slab.span[axis]) {
    sound.synth({ type: "triangle", tone: "c3", slide: "c2", duration: 0.5, volume: 0.4 });
    score = 0;
    build();
    return;
  }
  if (Math.abs(miss) < 0.05) {
    slab.at[axis] = top.at[axis];
  } else {
    const scrap = { at: [...slab.at], span: [...slab.span], level: slab.level, drop: 0, behind: miss < 0 };
    scrap.span[axis] = Math.abs(miss);
    if (miss > 0) scrap.at[axis] = top.at[axis] + top.span[axis];
    else slab.at[axis] = top.at[axis];
    slab.span[axis] -= Math.abs(miss);
    scraps.push(scrap);
  }
  score++;
  const semitones = [0, 2, 4, 7, 9][score % 5] + 12 * (Math.floor(score / 5) % 3);
  sound.synth({ type: "sine", tone: 262 * 2 ** (semitones / 12), duration: 0.4, volume: 0.4 });
  tower = [...tower.slice(-40), slab];
  nextSlab();
}

export function boot() {
  build();
  time = 0.25;
  slide();
}

export function sim() {
  time += speed / 120;
  slide();
  camera += (slab.level - camera) * 0.03;
  for (const scrap of scraps) scrap.drop += 0.02 + scrap.drop * 0.03;
  scraps = scraps.filter((scrap) => scrap.drop < 60);
}

export function paint({ ink, screen }) {
  const { width, height } = screen;
  const unit = Math.min(width * 0.24, height * 0.22) * size;
  const thickness = Math.max(2, Math.round(unit * 0.17));
  for (let y = 0; y < height; y += 4) ink(ramp((y / height) * 0.36)).box(0, y, width, 4);
  for (let star = 1; star < 50; star++) {
    const y = (star * 0.5698 * height + camera * 2) % height;
    ink(colors[4], 40 + (star % 4) * 40).box(((star * 0.7549) % 1) * width, y, star % 9 ? 1 : 2);
  }

  const draw = ({ at: [a, b], span: [along, across], level, drop = 0 }) => {
    const top = height * 0.3 + (camera - level + drop) * thickness;
    const corner = (u, v, down = 0) => [width / 2 + (u - v) * unit, top + (u + v) * unit * 0.5 + down];
    const [c, d] = [a + along, b + across];
    const color = ramp(0.68 + Math.sin(level * 0.26 - 2.2) * 0.3);
    const shaded = (shade) => color.map((channel, i) => channel + (colors[0][i] - channel) * shade);
    // The lowest slab runs down out of sight.
    const depth = level === tower[0].level ? height : thickness;
    ink(shaded(0.22)).shape([corner(a, d), corner(c, d), corner(c, d, depth), corner(a, d, depth)]);
    ink(shaded(0.48)).shape([corner(c, b), corner(c, d), corner(c, d, depth), corner(c, b, depth)]);
    ink(color).shape([corner(a, b), corner(c, b), corner(c, d), corner(a, d)]);
  };
  const [behind, before] = [true, false].map((side) => scraps.filter((scrap) => scrap.behind === side));
  [...behind, ...tower, ...before, slab].forEach(draw);

  if (score === null) ink(colors[4]).write("tap to drop", { center: "x", y: 24 });
  else ink(colors[4]).write(score, { center: "x", y: 22, size: 3 });
}

export function act({ event: e, sound }) {
  if (e.is("touch") || e.is("keyboard:down:space")) drop(sound);
}
