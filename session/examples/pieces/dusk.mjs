// Dusk: ridges drift past a low sun. Drag up or down to move it.

const speed = 1;
const size = 1;
const palette = ["#1b1035", "#5b2a72", "#d1477a", "#ff9058", "#ffe9b0"];

const ridges = 5;
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
let time = 0;
let sunHeight = 0.47;

// The palette as a ramp: 0 is its first colour and 1 its last.
function ramp(t) {
  const at = Math.max(0, Math.min(0.999, t)) * (colors.length - 1);
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, i) => channel + (to[i] - channel) * (at % 1));
}

function peak(x, ridge) {
  let height = 0;
  for (let octave = 1; octave < 12; octave *= 2.13) {
    height += (0.6 - Math.abs(Math.sin(x * octave + ridge * 7.3 + octave))) / octave;
  }
  return height;
}

export function sim() {
  time += speed / 120;
}

export function paint({ ink, screen }) {
  const { width, height } = screen;
  const unit = Math.min(width, height) * size;
  const light = 1.3 - sunHeight * 0.6;

  for (let y = 0; y < height; y += 4) ink(ramp((y / height) * 1.35 * light)).box(0, y, width, 4);

  for (let star = 1; star < 70; star++) {
    const y = (Math.sin(star * 91.7) * 0.5 + 0.5) ** 2 * 0.35;
    const twinkle = 0.6 + 0.4 * Math.sin(time * 2 + star);
    ink(colors[4], 2 + 600 * (0.35 - y) * twinkle).plot(((star * 0.618) % 1) * width, y * height);
  }

  const sunX = width * 0.62;
  const sunY = height * sunHeight;
  for (let halo = 4; halo >= 0; halo--) {
    const radius = unit * (0.12 + halo * halo * 0.012 + halo * 0.02);
    ink(colors[4], halo ? 16 : 255).circle(sunX, sunY, radius, true, 1, 4);
  }

  for (let bird = 0; bird < 7; bird++) {
    const x = ((time * 9 + width * 0.42 - bird * 11) % (width + 80)) - 10;
    const y = height * 0.36 + Math.abs(bird - 2) * 5 + Math.sin(time + bird * 2) * 3;
    const wing = Math.sin(time * 6 + bird * 1.7) * 2;
    ink(colors[0])
      .line(x - 3, y - wing, x, y)
      .line(x, y, x + 3, y - wing);
  }

  for (let ridge = 0; ridge < ridges; ridge++) {
    const near = ridge / (ridges - 1);
    const base = height * (0.6 + near * 0.3);
    const tone = 0.56 * (1 - near) * light;
    const outline = [[0, height]];
    for (let x = 0; x < width + 2; x += 2) {
      const along = ((x + time * (2 + near * near * 14)) / unit) * (3 - near * 1.5);
      outline.push([x, base - peak(along, ridge) * unit * (0.07 + near * 0.05)]);
    }
    ink(ramp(tone)).shape([...outline, [width + 2, height]]);
    // Mist gathers in the valley behind the next ridge.
    if (ridge === ridges - 1) continue;
    for (let band = 0, y = Math.floor(base); band < 4; band++) {
      const depth = Math.ceil(height * (band < 3 ? 0.02 : 0.12));
      ink(ramp(tone + 0.3), 14 + band * 13).box(0, y, width, depth);
      y += depth;
    }
  }
}

export function act({ event: e, screen }) {
  if (e.is("touch") || e.is("draw")) sunHeight = Math.max(0.15, Math.min(0.75, e.y / screen.height));
}
