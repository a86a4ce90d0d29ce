// Bricks: the game plays itself until you take the paddle. Drag, or use the arrow keys.

const speed = 1;
const size = 1;
const palette = ["#160e2b", "#45307d", "#e8457c", "#ffa047", "#fff2cf"];

const rows = 8;
const columns = Math.max(3, Math.round(11 / size));
const paddleY = 0.88;
const paddleReach = 0.09;
const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));

// Places are fractions of the screen, so a resize changes nothing in the game.
const ball = { x: 0.4, y: 0.82, dx: 0.3, dy: -0.5 };
let paddle = 0.45;
let aim = null; // where the player wants the paddle; null while the game plays itself
let bricks = [];
let sparks = [];
let trail = [];
let score = 0;

// The palette as a ramp: 0 is its first colour and 1 its last.
function ramp(t) {
  const at = Math.max(0, Math.min(0.999, t)) * (colors.length - 1);
  const [from, to] = colors.slice(Math.floor(at));
  return from.map((channel, i) => channel + (to[i] - channel) * (at % 1));
}

function buildWall() {
  bricks = [];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const fromMiddle = Math.abs(column / (columns - 1) - 0.5) * 2;
      if (row > rows - 1 - (1 - fromMiddle) * 3.5) continue; // an arch
      const [w, h] = [0.88 / columns, 0.045];
      bricks.push({ x: 0.06 + column * w, y: 0.16 + row * h, w, h, row, color: ramp(0.92 - row * 0.085) });
    }
  }
}

function step(play) {
  const pace = speed / 120;
  paddle += ((aim ?? ball.x + Math.sin(ball.y * 3 + score) * 0.05) - paddle) * Math.min(1, 0.15 * speed);
  ball.x += ball.dx * pace;
  ball.y += ball.dy * pace;
  if (ball.x < 0.02 || ball.x > 0.98) ball.dx = Math.sign(0.5 - ball.x) * Math.abs(ball.dx);
  if (ball.y < 0.02) ball.dy = Math.abs(ball.dy);

  if (ball.dy > 0 && Math.abs(ball.y - paddleY) < 0.02 && Math.abs(ball.x - paddle) < paddleReach + 0.01) {
    ball.dy *= -1;
    ball.dx = ((ball.x - paddle) / paddleReach) * 0.5;
    play("c3");
  }
  if (ball.y > 1.3) {
    Object.assign(ball, { x: paddle, y: paddleY - 0.03, dy: -0.5 });
    score = 0;
    play("g2");
  }

  const hit = bricks.find(({ x, y, w, h }) => ball.x > x && ball.x < x + w && ball.y > y && ball.y < y + h);
  if (hit) {
    const cameFromSide = Math.abs(ball.x - ball.dx * pace - hit.x - hit.w / 2) > hit.w / 2;
    ball[cameFromSide ? "dx" : "dy"] *= -1;
    bricks = bricks.filter((brick) => brick !== hit);
    score++;
    play(["e5", "d5", "c5", "a4", "g4", "e4", "d4", "c4"][hit.row]);
    for (let i = 0; i < 18; i++) {
      sparks.push({ ...ball, dx: Math.random() - 0.5, dy: Math.random() - 0.5, color: hit.color, life: 1 });
    }
    if (bricks.length === 0) buildWall();
  }

  for (const spark of sparks) {
    spark.x += spark.dx * pace * 0.5;
    spark.y += spark.dy * pace * 0.5;
    spark.dy += pace * 2;
    spark.life -= pace;
  }
  sparks = sparks.filter((spark) => spark.life > 0);
  trail = [...trail.slice(-40), { ...ball }];
}

export function boot() {
  buildWall();
  for (let i = 0; i < 140 / speed; i++) step(() => {});
}

export function sim({ sound }) {
  step((tone) => aim !== null && sound.synth({ tone, type: "triangle", duration: 0.18, volume: 0.4 }));
}

export function paint({ ink, screen }) {
  const { width, height } = screen;
  const radius = Math.max(2, Math.min(width, height) / 80);
  for (let y = 0; y < height; y += 4) ink(ramp((y / height) ** 3 * 0.2)).box(0, y, width, 4);
  ink(colors[1], 200).write(score, { center: "x", y: height * 0.58, size: Math.ceil(radius * 1.4) });

  for (const brick of bricks) {
    const [x, y] = [Math.round(brick.x * width) + 1, Math.round(brick.y * height) + 1];
    const w = Math.round((brick.x + brick.w) * width) - x - 1;
    const h = Math.round((brick.y + brick.h) * height) - y - 1;
    ink(brick.color).box(x, y, w, h);
    ink(colors[4], 90).box(x, y, w, 1);
    ink(colors[0], 70).box(x, y + h - 2, w, 2);
  }
  for (const { x, y, color, life } of sparks) ink(color, 2 + life * 253).box(x * width, y * height, 2);
  trail.forEach(({ x, y }, i) => {
    ink(ramp(0.3 + i / 70), 4 + i * 2).circle(x * width, y * height, 1 + (radius * i) / 50, true);
  });
  ink(colors[4]).circle(ball.x * width, ball.y * height, radius, true);

  const [left, right] = [(paddle - paddleReach) * width, (paddle + paddleReach) * width];
  const y = paddleY * height + radius;
  ink(colors[2]).line(left, y + 2, right, y + 2, 5);
  ink(colors[4]).line(left, y, right, y, 5);
  if (aim === null) ink(colors[3]).write("drag to play", { center: "x", y: height - 14 });
}

export function act({ event: e, screen }) {
  if (e.is("touch") || e.is("draw") || (e.is("move") && aim !== null)) aim = e.x / screen.width;
  if (e.is("keyboard:down:arrowleft")) aim = Math.max(0, paddle - 0.12);
  if (e.is("keyboard:down:arrowright")) aim = Math.min(1, paddle + 0.12);
}
