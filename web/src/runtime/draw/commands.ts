import { write } from "../text/write.ts";
import { box, overwrite, wipe } from "./boxes.ts";
import { circle, oval, pie } from "./curves.ts";
import type { Command } from "./queue.ts";
import * as shapes from "./shapes.ts";
import * as state from "./state.ts";

/** Every queued drawing call, by the name that pieces use. */
export const commands = {
  ...state,
  ...shapes,
  wipe,
  clear: (raster) => overwrite(raster, 0),
  box,
  circle,
  oval,
  pie,
  write,
} satisfies Record<string, Command>;
