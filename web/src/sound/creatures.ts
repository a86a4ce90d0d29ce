// The further voices, each a setting of sound.synth. They evoke AC's, and are not copies of them.
import { type Options, within } from "./options.ts";
import { frequency } from "./pitch.ts";

const toneOf = ({ tone, pitch }: Options, usual: number) => frequency(tone ?? pitch ?? usual);

/** Each gives the defaults that the piece's own options are laid over. */
export const creatures: Record<string, (options: Options) => Options> = {
  bubble(options) {
    // A bubble in water rings at about 3,000 Hz divided by its radius in millimetres.
    const tone = toneOf(options, 3000 / within(options.radius, 0.5, 100, 6));
    return {
      type: "sine",
      tone,
      slide: tone * (1 + within(options.rise, 0, 8, 1)),
      duration: 0.12,
      decay: 1,
    };
  },
  fart(options) {
    const tone = toneOf(options, 70);
    const flutter = { tremolo: { rate: 24, depth: 0.7 }, drift: 3, noise: 0.15, lowpass: 600 };
    return { type: "sawtooth", tone, slide: tone * 0.7, duration: 0.5, decay: 0.4, ...flutter };
  },
  howl(options) {
    const tone = toneOf(options, 330);
    const cry = { slide: tone * 1.5, slideDuration: 0.5, vibrato: { depth: 0.4, delay: 0.5 } };
    return { type: "whistle", tone, duration: 1.6, attack: 0.2, decay: 0.5, ...cry };
  },
  growl(options) {
    const throat = { tremolo: { rate: 32, depth: 0.8 }, drift: 1.5, noise: 0.3, formant: "o" };
    return {
      type: "sawtooth",
      tone: toneOf(options, 75),
      duration: 0.9,
      attack: 0.15,
      decay: 0.4,
      ...throat,
    };
  },
  breath: (options) => ({ type: "noise", tone: toneOf(options, 1400), duration: 1, attack: 0.4, decay: 0.6 }),
  chirp(options) {
    const tone = toneOf(options, 2400);
    return { type: "sine", tone, slide: tone * 1.7, duration: 0.09, attack: 0.15, decay: 0.5 };
  },
};
