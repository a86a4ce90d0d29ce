// Echo: a word rides a wave and leaves its colours behind. Type to change it.

const speed = 1;
const size = 1;
const palette = ["#1d1040", "#5136c9", "#f0489b", "#ffa53d", "#fffbe8"];

const echoes = 16;
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
let word = "DREAM";
let typed = false;
let time = 0.6;
let lean = { x: 0.5, y: 1 }; // which way the echoes fall

// The palette as a ramp: 0 is its first colour and 1 its last.
function ramp(t) {
  const at = Math.max(0, Math.min(0.999, t)) * (colors.length - 1);
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, i) => channel + (to[i] - channel) * (at % 1));
}

export function sim() {
  time += speed / 120;
}

export function paint({ wipe, ink, write, screen }) {
  const { width, height, center } = screen;
  const fit = Math.min((width * 0.74) / (Math.max(word.length, 3) * 6), height / 26);
  const scale = Math.max(1, Math.round(fit * size));
  const depth = Math.min(scale * 0.5, height / 50);

  wipe(colors[0]);
  for (let y = 0, row = 0; y < height; y += 14, row++) {
    const drift = ((time * (row % 2 ? 8 : -8)) % ((word.length + 1) * 6)) - (word.length + 1) * 6;
    const line = `${word} `.repeat(Math.ceil(width / 6 / (word.length + 1)) + 2);
    ink(colors[1], 14 + Math.abs(y / height - 0.5) * 130).write(line, { x: drift, y: y + 2 });
  }

  for (let echo = echoes; echo >= 0; echo--) {
    ink(echo === 0 ? colors[4] : ramp(0.84 - Math.ceil(echo / 2) * 0.085));
    [...word].forEach((letter, i) => {
      const phase = time * 2 - i * 0.8 - echo * 0.16;
      const back = (echo - echoes / 2) * depth;
      const x = center.x + (i - word.length / 2) * 6 * scale + back * lean.x + Math.cos(phase) * scale * 0.4;
      const y = center.y - 5 * scale + back * lean.y + Math.sin(phase) * scale * 1.3;
      write(letter, { x, y, size: scale });
    });
  }
}

export function act({ event: e, screen, sound }) {
  if (e.is("touch") || e.is("draw"))
    lean = { x: 1 - (2 * e.x) / screen.width, y: 1 - (2 * e.y) / screen.height };
  if (e.is("keyboard:down:backspace")) {
    typed = word.length > 1;
    word = typed ? word.slice(0, -1) : "TYPE";
  }
  if (e.is("keyboard:down") && e.key.length === 1 && !e.ctrl) {
    word = ((typed ? word : "") + e.key.toUpperCase()).slice(-12);
    typed = true;
    sound.synth({ type: "sine", tone: 220 * 2 ** ((word.length * 2) / 12), duration: 0.15, volume: 0.3 });
  }
}
