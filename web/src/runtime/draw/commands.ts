import * as filters from "../effects/filters.ts";
import * as noise from "../effects/noise.ts";
import * as warps from "../effects/warps.ts";
import { write } from "../text/write.ts";
import { box, overwrite, wipe } from "./boxes.ts";
import { circle, oval, pie } from "./curves.ts";
import { flood } from "./flood.ts";
import { paste, stamp } from "./paste.ts";
import type { Command } from "./queue.ts";
import * as shapes from "./shapes.ts";
import * as state from "./state.ts";

/** Every queued drawing call, by the name that pieces use. */
export const commands = {
  ...state,
  ...shapes,
  ...warps,
  ...filters,
  ...noise,
  wipe,
  clear: (raster) => overwrite(raster, 0),
  box,
  circle,
  oval,
  pie,
  flood,
  write,
  paste,
  stamp,
} satisfies Record<string, Command>;
