// Does what the host asks: replaces one run with the next, pauses, resizes and captures.
import { identify } from "../preview/identity.ts";
import type { FromFrame, Surroundings, ToFrame } from "../preview/messages.ts";
import type { LoadRequest } from "../preview/port.ts";
import type { StoreEntry } from "../preview/store-entries.ts";
import { withAutomaticExports } from "../runtime/automatic-exports.ts";
import type { StoreContents } from "../worker/messages.ts";
import { forwardInput } from "./input.ts";
import { Reporter } from "./reporter.ts";
import { Run } from "./run.ts";
import { Speaker } from "./speaker.ts";
import { Stage } from "./stage.ts";

export class Player {
  readonly #stage = new Stage();
  readonly #speaker = new Speaker();
  #reporter?: Reporter;
  #current?: { run: Run; storeKey: string };
  #paused = false;
  #hidden = false;
  /** What the last piece to leave had in its store. It settles once that piece has saved. */
  #remembered = Promise.resolve({ storeKey: "", entries: [] as StoreEntry[] });
  readonly #storeReads: ((entries: StoreEntry[]) => void)[] = [];

  constructor(private readonly send: (message: FromFrame, transfer?: Transferable[]) => void) {
    forwardInput(this.#stage, (input) => this.#current?.run.input(input));
  }

  handle(message: ToFrame): void {
    switch (message.type) {
      case "load":
        void this.#load(message.request, message.surroundings);
        break;
      case "unload":
        this.#leave();
        this.#stage.clear();
        break;
      case "capture": {
        const frame = this.#stage.capture();
        this.send({ type: "captured", frame }, frame ? [frame.pixels.buffer as ArrayBuffer] : []);
        break;
      }
      case "paused":
        this.#paused = message.on;
        this.#reporter?.tell(message.on ? "paused" : "resumed");
        this.#applyRunning();
        break;
      case "hidden":
        this.#hidden = message.on;
        this.#applyRunning();
        break;
      case "muted":
        this.#speaker.setMuted(message.on);
        break;
      case "size":
        this.#stage.resize(message);
        this.#current?.run.resize(this.#stage.automaticSize);
        break;
      case "stored":
        this.#storeReads.shift()?.(message.entries);
        break;
      case "ping":
        this.send({ type: "pong" });
    }
  }

  async #load(request: LoadRequest, surroundings: Surroundings): Promise<void> {
    const { source, storeKey } = request;
    this.#leave();
    const reporter = new Reporter(identify(request), (events) => this.send({ type: "events", events }));
    this.#reporter = reporter;
    this.#paused = false;
    reporter.tell("loading");

    // Most pieces never name the store, and need not wait for the database.
    const store = source.includes("store") ? await this.#readStore(storeKey) : { saved: [], remembered: [] };
    if (this.#reporter !== reporter) return;
    // Done here, where the tokenizer is warm, and not in a new worker each time.
    const code = withAutomaticExports(source);
    const run = new Run(
      { type: "start", code, size: this.#stage.automaticSize, surroundings, store },
      {
        stage: this.#stage,
        speaker: this.#speaker,
        reporter,
        save: (changes) => this.send({ type: "write-store", storeKey, changes }),
        jump: (name) => this.send({ type: "jump", name }),
      },
    );
    this.#current = { run, storeKey };
    this.#applyRunning();
  }

  async #readStore(storeKey: string): Promise<StoreContents> {
    const last = await this.#remembered;
    this.send({ type: "read-store", storeKey });
    const saved = await new Promise<StoreEntry[]>((resolve) => this.#storeReads.push(resolve));
    return { saved, remembered: last.storeKey === storeKey ? last.entries : [] };
  }

  #leave(): void {
    this.#reporter = undefined;
    if (!this.#current) return;
    const { run, storeKey } = this.#current;
    this.#current = undefined;
    this.#remembered = Promise.all([this.#remembered, run.leave()]).then(([before, entries]) =>
      entries ? { storeKey, entries } : before,
    );
  }

  #applyRunning(): void {
    const running = !this.#paused && !this.#hidden;
    this.#speaker.setRunning(running);
    this.#current?.run.setRunning(running);
  }
}
