// An empty easel. Describe a piece, or write over this one.

export function paint({ wipe, ink, screen }) {
  const { x, y } = screen.center;
  const radius = Math.floor(Math.min(screen.width, screen.height) / 5);
  const horizon = y + Math.floor(radius / 4);

  wipe(38, 22, 60);
  for (let row = 0; row < radius; row++) {
    const half = Math.round(Math.sqrt(radius ** 2 - (row + 0.5) ** 2));
    const glow = row / radius;
    ink(255, 110 + 70 * glow, 170 - 110 * glow).box(x - half, horizon - row - 1, half * 2, 1);
    if (row % 4 === 2) {
      const ripple = Math.round(half * (1 - glow * 0.6));
      ink(255, 110, 170, 150 * (1 - glow)).box(x - ripple, horizon + row, ripple * 2, 1);
    }
  }
  ink(190, 160, 220).write("what shall we make?", { center: "x", y: horizon + radius + 8 });
  return false; // A still picture: paint no more.
}

export function act({ event, needsPaint }) {
  if (event.is("reframed")) needsPaint();
}
