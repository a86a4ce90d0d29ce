import type { Arguments } from "../values.ts";
import type { Raster } from "./raster.ts";

export type Command = (raster: Raster, args: Arguments) => void;

/** Taking a stack costs microseconds, so only the first few calls of each command in a frame keep theirs. */
const TRACED_CALLS = 8;

/** Commands and their arguments by turns, in one list: an object per call would double the garbage. */
type Calls = (Command | Arguments)[];

/** Drawing calls, held until the end of a paint. */
export class DrawQueue {
  length = 0;
  private calls: Calls = [];
  private layers = new Map([[0, this.calls]]);
  private origins = new Map<Arguments, Error>();
  private readonly names = new Map<Command, string>();
  private replays = 0;

  constructor(private readonly raster: Raster) {}

  /** The function that a piece calls: it records `command` and returns `chain`. */
  recorder<Chain>(name: string, command: Command, chain: Chain): (...args: unknown[]) => Chain {
    this.names.set(command, name);
    const { budget } = this.raster;
    let traced = 0;
    let tracedInReplay = 0;
    return (...args) => {
      budget.spendCall();
      if (tracedInReplay !== this.replays) [traced, tracedInReplay] = [0, this.replays];
      if (traced++ < TRACED_CALLS) this.origins.set(args, new Error());
      this.calls.push(command, args);
      this.length++;
      return chain;
    };
  }

  selectLayer(layer: number): void {
    this.calls = this.layers.get(layer) ?? [];
    this.layers.set(layer, this.calls);
  }

  /** Draws and forgets every call, lower layers first. A call that fails drops those after it. */
  replay(): void {
    const layers = [...this.layers].sort(([a], [b]) => a - b);
    const { origins, raster } = this;
    this.calls = [];
    this.layers = new Map([[0, this.calls]]);
    this.origins = new Map();
    this.length = 0;
    this.replays++;
    for (const [, calls] of layers) {
      let i = 0;
      try {
        for (; i < calls.length; i += 2) (calls[i] as Command)(raster, calls[i + 1] as Arguments);
      } catch (error) {
        throw blame(error, this.names.get(calls[i] as Command), origins.get(calls[i + 1] as Arguments));
      }
    }
  }
}

/** Names the call that failed and, when it is known, points at where the piece made it. */
function blame(error: unknown, name: string | undefined, origin: Error | undefined): unknown {
  if (!(error instanceof Error)) return error;
  error.message = `${name}(): ${error.message}`;
  if (origin?.stack) error.stack = origin.stack.replace(/^Error\n/, () => `${error}\n`);
  return error;
}
