// Tiles: quarter circles that turn, one by one, into new patterns. Tap a tile to turn it.

const speed = 1;
const size = 1;
const palette = ["#1f1a3d", "#2a7f8e", "#e8505b", "#f9b23c", "#fbeed7"];

const colors = palette.map((hex) => [1, 3, 5].map((i) => parseInt(hex.slice(i, i + 2), 16)));
const turns = new Map(); // by "column,row": how far a tile has turned, and how far it means to
let wait = 0;

const scatter = (column, row, salt) =>
  (Math.abs(Math.sin(column * 127.1 + row * 311.7 + salt * 74.7)) * 4375.85) % 1;

function grid({ width, height }) {
  const side = 2 * Math.max(4, Math.round((Math.sqrt(width * height) / 14) * size));
  const [columns, rows] = [Math.ceil(width / side), Math.ceil(height / side)];
  return { side, columns, rows, left: (width - columns * side) >> 1, top: (height - rows * side) >> 1 };
}

function turn(column, row) {
  const tile = turns.get(`${column},${row}`) ?? { at: 0, goal: 0 };
  turns.set(`${column},${row}`, { ...tile, goal: tile.goal + 1 });
}

export function sim({ screen, num }) {
  const { columns, rows } = grid(screen);
  wait -= speed / 120;
  if (wait < 0) {
    wait = 0.45;
    turn(num.randInt(columns - 1), num.randInt(rows - 1));
  }
  for (const tile of turns.values()) tile.at = Math.min(tile.goal, tile.at + speed / 110);
}

export function paint({ ink, mask, unmask, screen }) {
  const { side, columns, rows, left, top } = grid(screen);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const [x, y] = [left + column * side, top + row * side];
      const pick = (salt, count) => Math.floor(scatter(column, row, salt) * count);
      const { at } = turns.get(`${column},${row}`) ?? { at: 0 };
      const eased = Math.floor(at) + (1 - Math.cos((at % 1) * Math.PI)) / 2;
      const angle = (pick(1, 4) + eased + 0.5) * (Math.PI / 2);
      // A corner of the tile, or with an offset another corner, as it turns.
      const corner = (offset = 0, reach = Math.SQRT1_2) => [
        x + side * (0.5 + Math.cos(angle + offset) * reach),
        y + side * (0.5 + Math.sin(angle + offset) * reach),
      ];
      const ground = [0, 0, 4, 1, 0, 4][pick(2, 6)];
      const first = ground === 1 ? 3 + pick(3, 2) : 1 + pick(3, 3);
      const second = ground === 4 ? 0 : first === 4 ? 2 : 4;
      const disc = (color, [cx, cy], radius) => ink(colors[color]).circle(cx, cy, side * radius, true, 1, 5);

      mask({ x, y, width: side, height: side });
      ink(colors[ground]).box(x, y, side);
      const motif = pick(4, 4);
      if (motif === 0) {
        for (let band = 5; band > 0; band--) disc(band % 2 ? first : ground, corner(), band / 5);
      } else if (motif === 1) {
        disc(first, corner(), 1);
        disc(second, corner(), 0.5);
      } else if (motif === 2) {
        disc(first, corner(Math.PI / 4, 0.5), 0.5);
        disc(second, corner(Math.PI / 4, 0), 0.17);
      } else {
        disc(first, corner(), 1);
        disc(ground, corner(0, 0.14), 0.24);
      }
    }
  }
  unmask();
}

export function act({ event: e, screen, sound }) {
  if (!e.is("touch")) return;
  const { side, left, top } = grid(screen);
  const [column, row] = [Math.floor((e.x - left) / side), Math.floor((e.y - top) / side)];
  turn(column, row);
  sound.synth({
    type: "triangle",
    tone: ["c4", "d4", "f4", "g4", "a4"][(column + row + 5) % 5],
    duration: 0.25,
    volume: 0.4,
  });
}
