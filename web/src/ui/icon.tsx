// Icons and the wordmark, drawn pixel by pixel like the pieces themselves.

const bitmaps = {
  play: ".#..... .###... .#####. .###### .#####. .###... .#.....",
  pause: ".##.##. .##.##. .##.##. .##.##. .##.##. .##.##. .##.##.",
  stop: "....... .#####. .#####. .#####. .#####. .#####. .......",
  restart: "..###.# .#...## #...### #...... #.....# .#...#. ..###..",
  sound: "..#..#. .##...# ###.#.# ###.#.# ###.#.# .##...# ..#..#.",
  muted: "..#.... .##.... ###.#.# ###..#. ###.#.# .##.... ..#....",
  expand: "###.### #.....# #.....# ....... #.....# #.....# ###.###",
  picture: "####### #.....# #...#.# #.#...# ####.## ####### #######",
  download: "...#... ...#... .#.#.#. ..###.. ...#... ....... #######",
  console: "....... #...... .#..... ..#.... .#..... #..#### .......",
  notebooks: "###.### ###.### ###.### ....... ###.### ###.### ###.###",
  plus: "...#... ...#... ...#... ####### ...#... ...#... ...#...",
  close: "#.....# .#...#. ..#.#.. ...#... ..#.#.. .#...#. #.....#",
  send: "...#... ..###.. .#.#.#. #..#..# ...#... ...#... ...#...",
  share: "...#### .....## ....#.# #..#..# #...... #...... ####...",
  copy: "..##### ..#...# ###...# #.#...# #.##### #...#.. #####..",
  check: "....... ......# .....#. #...#.. .#.#... ..#.... .......",
  rename: ".....#. ....### ...###. ..###.. .###... ###.... ##..###",
  trash: "..###.. ####### ....... .#.#.#. .#.#.#. .#.#.#. .#####.",
};

const letters = [
  "........................##.",
  ".........................#.",
  ".###...###...####..###...#.",
  "....#.#...#.#.....#...#..#.",
  ".####.#####..###..#####..#.",
  "#...#.#.........#.#......#.",
  ".####..###..####...###..###",
];

export type IconName = keyof typeof bitmaps;

function pathOf(rows: string[]): string {
  return rows
    .flatMap((row, y) =>
      [...row.matchAll(/#+/g)].map(({ index, 0: run }) => `M${index} ${y}h${run.length}v1H${index}z`),
    )
    .join("");
}

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" width="14" height="14" viewBox="0 0 7 7" aria-hidden="true">
      <path d={pathOf(bitmaps[name].split(" "))} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick(): void;
  pressed?: boolean;
  disabled?: boolean;
}

export function IconButton({ icon, label, onClick, pressed, disabled }: IconButtonProps) {
  return (
    <button
      type="button"
      class="icon-only"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

/** `scale` is the size of one pixel. */
export function Wordmark({ scale = 2 }: { scale?: number }) {
  return (
    <svg
      class="wordmark"
      width={33 * scale}
      height={7 * scale}
      viewBox="0 0 33 7"
      role="img"
      aria-label="Aesel"
    >
      <path d={pathOf(letters)} />
      <rect x="29" width="4" height="7" />
    </svg>
  );
}
