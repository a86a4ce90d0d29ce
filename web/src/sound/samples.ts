// Waveforms that no oscillator gives. Each is computed once and shared by every voice.

const buffers = new Map<string, AudioBuffer>();

function shared(name: string, sampleRate: number, seconds: number, fill: (data: Float32Array) => void) {
  const key = `${name} ${sampleRate}`;
  let buffer = buffers.get(key);
  if (!buffer) {
    buffer = new AudioBuffer({ sampleRate, length: Math.round(seconds * sampleRate) });
    fill(buffer.getChannelData(0));
    buffers.set(key, buffer);
  }
  return buffer;
}

const random = () => 2 * Math.random() - 1;

export const whiteNoise = (sampleRate: number): AudioBuffer =>
  shared("noise", sampleRate, 2, (data) => {
    for (let i = 0; i < data.length; i++) data[i] = random();
  });

/** A Karplus-Strong string at the octave nearest `tone`, with the frequency that it really has. */
export function pluckedString(sampleRate: number, tone: number): { buffer: AudioBuffer; tone: number } {
  const octave = 2 ** Math.round(Math.log2(Math.min(2048, Math.max(32, tone))));
  const period = Math.round(sampleRate / octave);
  const buffer = shared(`string ${period}`, sampleRate, 4, (data) => {
    const pluck = Array.from({ length: period + 1 }, random);
    const offset = pluck.reduce((sum, each) => sum + each) / pluck.length;
    data.set(pluck.map((each) => 0.8 * (each - offset)));
    // Every string fades by 60 dB before its buffer ends.
    const kept = 0.001 ** (period / data.length) / 2;
    for (let i = period + 1; i < data.length; i++) data[i] = kept * (data[i - period] + data[i - period - 1]);
  });
  // Averaging two neighbours delays by half a sample more.
  return { buffer, tone: sampleRate / (period + 0.5) };
}
