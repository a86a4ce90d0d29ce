// The frame's one audio output. A browser lets it sound only after the person has acted.
import type { SoundCommand } from "../sound/commands.ts";
import { Mixer } from "../sound/mixer.ts";

/** Leaves room for resonant filters, which overshoot. */
const LOUDNESS = 0.6;
/** Short notes that have waited this long for permission are dropped, or all would sound at once. */
const STALE_MS = 300;

export class Speaker {
  #audio?: { context: AudioContext; output: GainNode; mixer: Mixer };
  #muted = false;
  #running = true;

  constructor() {
    // Safari starts audio only from inside such an event.
    for (const gesture of ["pointerdown", "pointerup", "keydown"]) {
      addEventListener(gesture, () => this.#open());
    }
  }

  play(commands: SoundCommand[]): void {
    const { context, mixer } = this.#open();
    const started = mixer.play(commands);
    if (context.state === "running") return;
    setTimeout(() => {
      if (this.#running && context.state !== "running") mixer.discardUnlessHeld(started);
    }, STALE_MS);
  }

  silence(): void {
    this.#audio?.mixer.silence();
  }

  setMuted(muted: boolean): void {
    this.#muted = muted;
    this.#audio?.output.gain.setTargetAtTime(muted ? 0 : LOUDNESS, this.#audio.context.currentTime, 0.005);
  }

  setRunning(running: boolean): void {
    if (running === this.#running) return;
    this.#running = running;
    void (running ? this.#audio?.context.resume() : this.#audio?.context.suspend());
  }

  /** Opened on first need: it is slow to start, and most pieces are silent. */
  #open() {
    if (!this.#audio) {
      const context = new AudioContext();
      const output = new GainNode(context, { gain: this.#muted ? 0 : LOUDNESS });
      output.connect(context.destination);
      this.#audio = { context, output, mixer: new Mixer(output) };
    }
    if (this.#running && this.#audio.context.state !== "running") void this.#audio.context.resume();
    return this.#audio;
  }
}
