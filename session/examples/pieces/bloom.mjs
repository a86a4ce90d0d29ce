// Bloom: seeds a golden angle apart. Tap to send a ripple through them.

const speed = 1;
const size = 1;
const palette = ["#1c0f2e", "#6a2c91", "#f0468c", "#ff9f45", "#fff3c4"];

const seeds = 610;
const goldenAngle = Math.PI * (3 - Math.sqrt(5));
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
let time = 0;
let ripples = [];

// The palette as a ramp: 0 is its first colour and 1 its last.
function ramp(t) {
  const at = Math.max(0, Math.min(0.999, t)) * (colors.length - 1);
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, i) => channel + (to[i] - channel) * (at % 1));
}

export function sim() {
  time += speed / 120;
}

export function paint({ wipe, ink, screen }) {
  const { x: centerX, y: centerY } = screen.center;
  const radius = Math.min(screen.width, screen.height) * 0.44 * size;
  ripples = ripples.filter((ripple) => time - ripple.born < 3);

  wipe(colors[0]);
  for (let glow = 5; glow > 0; glow--) {
    ink(ramp((6 - glow) * 0.01)).circle(centerX, centerY, radius * (0.5 + glow * 0.2), true, 1, 4);
  }
  for (let seed = seeds; seed > 0; seed--) {
    const out = Math.sqrt(seed / seeds);
    const angle = seed * goldenAngle + time * 0.06;
    const wave = Math.sin(out * 8 - time * 1.4 + Math.sin(angle * 5) * 0.9);
    const x = centerX + Math.cos(angle) * radius * out * (1 + wave * 0.015);
    const y = centerY + Math.sin(angle) * radius * out * (1 + wave * 0.015);
    let swell = 0;
    for (const ripple of ripples) {
      const behind = Math.hypot(x - ripple.x, y - ripple.y) / radius - (time - ripple.born);
      swell += Math.exp(-60 * behind * behind);
    }
    const dot = radius * (0.014 + out * 0.015) * (1 + wave * 0.3 + swell * 0.6);
    // At this size a thick line of no length is rounder than a circle.
    ink(ramp(1.02 - out * 0.62 + wave * 0.13 + swell * 0.4)).line(x, y, x, y, dot * 2 + 1);
  }
}

export function act({ event: e, sound, help }) {
  if (!e.is("touch")) return;
  ripples.push({ x: e.x, y: e.y, born: time });
  sound.synth({ type: "sine", tone: help.choose("c5", "d5", "e5", "g5", "a5"), duration: 1.2, volume: 0.3 });
}
