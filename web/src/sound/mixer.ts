// Plays sound commands on any audio context, live or offline.
import { MAX_STARTS_PER_FRAME, MAX_VOICES, type SoundCommand } from "./commands.ts";
import { Voice } from "./voice.ts";

/** Long enough not to click. */
const QUICK_FADE = 0.01;
const SMOOTHING = 0.002;

export class Mixer {
  readonly #context: BaseAudioContext;
  readonly #stereo: ChannelMergerNode;
  readonly #master: GainNode;
  readonly #voices = new Map<number, Voice>();

  constructor(output: AudioNode) {
    this.#context = output.context;
    this.#stereo = new ChannelMergerNode(this.#context, { numberOfInputs: 2 });
    this.#master = new GainNode(this.#context);
    this.#stereo.connect(this.#master).connect(output);
  }

  /** Takes one frame's commands, and returns the voices that they started. */
  play(commands: SoundCommand[], now = this.#context.currentTime): Voice[] {
    const started: Voice[] = [];
    for (const [id, voice] of this.#voices) if (voice.end <= now) this.#voices.delete(id);
    const wasSilent = this.#voices.size === 0;
    for (const command of commands) {
      const at = now + command.delay;
      if (command.type === "update") this.#voices.get(command.id)?.update(command.glide, at);
      else if (command.type === "kill") this.#voices.get(command.id)?.fadeOut(at, command.fade);
      else if (started.length < MAX_STARTS_PER_FRAME) {
        const voice = new Voice(command.note, at, this.#stereo);
        this.#makeRoom(now);
        this.#voices.set(command.id, voice);
        started.push(voice);
      }
    }
    this.#balance(now, wasSilent);
    return started;
  }

  silence(): void {
    for (const voice of this.#voices.values()) this.#cut(voice, this.#context.currentTime);
    this.#voices.clear();
  }

  discardUnlessHeld(voices: Voice[]): void {
    for (const voice of voices) if (voice.end !== Number.POSITIVE_INFINITY) voice.discard();
  }

  #cut(voice: Voice, now: number): void {
    if (this.#context.state === "running") voice.fadeOut(now, QUICK_FADE);
    else voice.discard();
  }

  /** A passing note gives way before a held one, which the piece still counts on. */
  #makeRoom(now: number): void {
    if (this.#voices.size < MAX_VOICES) return;
    const voices = [...this.#voices];
    const [id, voice] = voices.find(([, each]) => each.end !== Number.POSITIVE_INFINITY) ?? voices[0];
    this.#cut(voice, now);
    this.#voices.delete(id);
  }

  /** Divides the mix by the summed volumes while they exceed 1, easing back as each voice ends. */
  #balance(now: number, wasSilent: boolean): void {
    const voices = [...this.#voices.values()].sort((a, b) => a.end - b.end || 0);
    let total = voices.reduce((sum, voice) => sum + voice.volume, 0);
    const { gain } = this.#master;
    gain.cancelScheduledValues(now);
    if (wasSilent) gain.setValueAtTime(1 / Math.max(1, total), now);
    else gain.setTargetAtTime(1 / Math.max(1, total), now, SMOOTHING);
    for (const { end, volume } of voices) {
      if (total <= 1 || end === Number.POSITIVE_INFINITY) break;
      total -= volume;
      gain.setTargetAtTime(1 / Math.max(1, total), Math.max(now, end), SMOOTHING);
    }
  }
}
