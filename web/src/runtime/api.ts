import type { Display } from "./display.ts";
import { type Api, createPainter } from "./draw/painter.ts";
import { Button } from "./helpers/button.ts";
import * as geo from "./helpers/geo.ts";
import * as help from "./helpers/help.ts";
import * as num from "./helpers/num.ts";
import { TextButton } from "./helpers/text-button.ts";
import { readLabel } from "./label.ts";
import type { MissingNames } from "./missing-names.ts";
import { type Pacing, SIMS_PER_SECOND } from "./pacing.ts";
import type { Pens } from "./pens.ts";
import { CELL_HEIGHT, CELL_WIDTH } from "./text/font.ts";
import { createText } from "./text/measure.ts";
import type { Label, RuntimeHost } from "./types.ts";

export interface ApiParts {
  host: RuntimeHost;
  display: Display;
  pacing: Pacing;
  pens: Pens;
  missing: MissingNames;
  setLabel(label: Label | null): void;
}

/** Builds the object that hooks receive: one for boot and paint, which have a few more names, one for the rest. */
export function createApis({ host, display, pacing, pens, missing, setLabel }: ApiParts) {
  const paintApi: Api = {};
  const painter = createPainter(display.raster, paintApi, missing);
  const resolution = (width?: unknown, height?: unknown) => {
    display.setResolution(width, height);
    return paintApi;
  };
  const hud = { label: (...args: unknown[]) => setLabel(readLabel(...args)) };
  // With no network to ask for the server's time, the clock stays the local one.
  const clock = { time: () => new Date(), resync: () => {} };
  const text = createText(display.buffer);
  const typeface = { blockWidth: CELL_WIDTH, blockHeight: CELL_HEIGHT };
  const namespaces = Object.entries({
    num,
    help,
    geo,
    ui: { Button, TextButton },
    clock,
    text,
    typeface,
    hud,
  }).map(([name, members]) => [name, missing.watch({ ...members }, `${name}.`)]);

  const shared = {
    ...painter.calls,
    ...Object.fromEntries(namespaces),
    resolution,
    resize: resolution,
    needsPaint() {
      pacing.paintWanted = true;
    },
    seconds: (seconds: number) => seconds * SIMS_PER_SECOND,
    simCount: 0n,
    pen: undefined,
    pens: (n?: number) =>
      n === undefined ? pens.all() : (pens.all().find((pen) => pen.pointer === n) ?? {}),
    event: undefined,
    cursor: (kind: unknown = "precise") => host.cursor(String(kind)),
    jump: (name: unknown) => host.jump(String(name)),
    params: [...host.params],
    colon: [...host.colon],
    dark: host.dark,
    sound: missing.watch(host.sound, "sound."),
    store: host.store,
  };

  const otherApi: Api = { ...shared, screen: display.screen, paintCount: undefined, fps: undefined };
  otherApi.api = otherApi;
  Object.assign(paintApi, shared, {
    api: paintApi,
    screen: display.screenWithCenter,
    paintCount: 0,
    fps: (rate?: unknown) => pacing.setPaintRate(rate),
  });
  return { paintApi: missing.watch(paintApi), otherApi: missing.watch(otherApi), painter };
}
