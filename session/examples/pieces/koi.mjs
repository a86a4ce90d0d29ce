// Koi: a quiet pond. Tap the water and the fish come to look.

const speed = 1;
const size = 1;
const palette = ["#102a36", "#1d5a5e", "#5aa77f", "#ff7043", "#fff3e0"];

const joints = 13;
const girth = [0.55, 0.85, 1, 1.05, 1, 0.92, 0.8, 0.67, 0.53, 0.4, 0.3, 0.22, 0.16];
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
let fish = [];
let ripples = [];
let crumb = null;
let time = 0;

const unitOf = (screen) => (Math.sqrt(screen.width * screen.height) / 44) * size;
const scatter = (n) => (Math.abs(Math.sin(n * 127.1)) * 437.5) % 1;
const towards = ({ x, y }, angle, length) => [x + Math.cos(angle) * length, y + Math.sin(angle) * length];

function swim(screen, pace) {
  const { width, height } = screen;
  time += pace;
  fish.forEach(({ spine, scale }, n) => {
    const [head] = spine;
    const unit = unitOf(screen) * scale;
    const orbit = time * 0.22 * (n % 3 ? 1 : -1) + n * 2.4;
    const reach = 0.14 + scatter(n + 1) * 0.26;
    const goal = crumb ?? {
      x: width * (0.5 + Math.cos(orbit) * reach),
      y: height * (0.5 + Math.sin(orbit) * reach),
    };
    const turn = Math.sin(Math.atan2(goal.y - head.y, goal.x - head.x) - head.angle);
    head.angle += (turn * 0.9 + Math.cos(time * 4 + n) * 0.9) * pace;
    [head.x, head.y] = towards(head, head.angle, unit * pace * (crumb ? 7 : 4));
    for (let i = 1; i < joints; i++) {
      const [ahead, joint] = [spine[i - 1], spine[i]];
      joint.angle = Math.atan2(ahead.y - joint.y, ahead.x - joint.x);
      [joint.x, joint.y] = towards(ahead, joint.angle, -unit * 0.6);
    }
  });
  if (crumb && time - crumb.born > 6) crumb = null;
}

export function boot({ screen }) {
  fish = Array.from({ length: 7 }, (_, n) => {
    const start = { x: scatter(n + 11) * screen.width, y: scatter(n + 31) * screen.height, angle: n };
    return { scale: 0.7 + n * 0.08, spine: Array.from({ length: joints }, () => ({ ...start })) };
  });
  for (let i = 0; i < 300; i++) swim(screen, 1 / 30);
  ripples = [{ x: screen.width * 0.68, y: screen.height * 0.3, born: time - 1.2 }];
}

export function sim({ screen }) {
  swim(screen, speed / 120);
  ripples = ripples.filter((ripple) => time - ripple.born < 4);
  if (ripples.length === 0)
    ripples.push({ x: Math.random() * screen.width, y: Math.random() * screen.height, born: time });
}

function outline(spine, unit, from = 0, to = joints) {
  const side = (turn) =>
    spine.slice(from, to).map((joint, i) => towards(joint, joint.angle + turn, girth[from + i] * unit));
  const nose = [-0.7, 0, 0.7].map((turn) => towards(spine[from], spine[from].angle + turn, unit * 0.6));
  return [...side(-Math.PI / 2).reverse(), ...nose, ...side(Math.PI / 2)];
}

function fin(joint, turn, length) {
  const tips = [-0.4, -0.1, 0.25].map((spread) =>
    towards(joint, joint.angle + turn + spread * Math.sign(turn), length),
  );
  return [[joint.x, joint.y], ...tips];
}

export function paint({ wipe, ink, pan, unpan, num, screen }) {
  const { width, height } = screen;
  const pond = unitOf(screen);
  wipe(colors[0]);
  for (let ring = 7; ring > 0; ring--) {
    const water = num.shiftRGB(colors[0], colors[1], (8 - ring) * 0.08);
    ink(water).oval(width * 0.48, height * 0.46, width * ring * 0.095, height * ring * 0.095, true, 1, 4);
  }

  fish.forEach(({ spine, scale }, n) => {
    const unit = pond * scale;
    const [skin, patch] = n % 3 === 1 ? [colors[3], colors[4]] : [colors[4], colors[3]];
    const flap = Math.sin(time * 4 + n) * 0.2;
    pan(pond * 0.7, pond * 1.1);
    ink(colors[0], 110).shape(outline(spine, unit));
    unpan();
    for (const side of [-1, 1]) {
      ink(skin, 130).shape(fin(spine[2], side * (2.05 + flap), unit * 2.3));
      ink(skin, 110).shape(fin(spine[7], side * 2.4, unit * 1.4));
      ink(skin, 150).shape(fin(spine[joints - 2], side * (2.75 + side * flap), unit * 2.9));
    }
    ink(skin).shape(outline(spine, unit));
    for (let i = 1; i < 10; i++) {
      if (scatter(n * 17 + i) < 0.42) continue;
      const [x, y] = towards(
        spine[i],
        spine[i].angle + Math.PI / 2,
        (scatter(n + i * 5) - 0.5) * unit * girth[i] * 0.7,
      );
      ink(patch).circle(x, y, unit * girth[i] * 0.66, true);
    }
    for (const side of [-1.2, 1.2])
      ink(colors[0]).plot(...towards(spine[0], spine[0].angle + side, unit * 0.42));
  });

  for (const { x, y, born } of ripples) {
    for (let age = time - born, ring = 0; age > 0 && ring < 3; age -= 0.35, ring++) {
      ink(colors[4], Math.max(2, 90 - age * 30)).circle(x, y, age * pond * 3);
    }
  }

  [
    [0.1, 0.2],
    [0.2, 0.1],
    [0.05, 0.4],
    [0.9, 0.8],
    [0.78, 0.9],
    [0.95, 0.58],
    [0.16, 0.9],
  ].forEach(([u, v], n) => {
    const pad = { x: u * width + Math.sin(time * 0.4 + n) * 2, y: v * height };
    const radius = pond * (2 + scatter(n + 3) * 1.8);
    const notch = n * 2 + Math.sin(time * 0.3 + n) * 0.15;
    ink(colors[0], 110).circle(pad.x + pond * 0.6, pad.y + pond, radius, true, 1, 10);
    const rim = Array.from({ length: 30 }, (_, i) => towards(pad, notch + i * 0.205, radius));
    ink(colors[2]).shape([[pad.x, pad.y], ...rim]);
    for (let vein = 2; vein < 30; vein += 4) ink(colors[1], 110).line(pad.x, pad.y, ...rim[vein]);
    if (n % 3 !== 0 || n === 6) return;
    for (let petal = 0; petal < 16; petal++) {
      const length = pond * (petal < 8 ? 2.1 : 1.3);
      const tips = [
        [-0.4, 0.6],
        [0, 1],
        [0.4, 0.6],
      ].map(([turn, out]) => towards(pad, petal * 0.785 + (petal >> 3) * 0.4 + turn, length * out));
      ink(colors[4]).shape([[pad.x, pad.y], ...tips]);
      ink(colors[3], petal < 8 ? 90 : 15).shape([[pad.x, pad.y], ...tips]);
    }
    ink(colors[3]).circle(pad.x, pad.y, pond * 0.4, true);
  });
}

export function act({ event: e, sound }) {
  if (!e.is("touch")) return;
  crumb = { x: e.x, y: e.y, born: time };
  ripples.push(crumb);
  sound.synth({ type: "sine", tone: 330, slide: 880, duration: 0.12, volume: 0.3 });
}
