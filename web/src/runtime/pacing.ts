export const SIMS_PER_SECOND = 120;
const FASTEST_PAINT_RATE = 165;
/** A longer gap is a pause or a hidden tab, and the piece goes on from where it was. */
const LONGEST_FRAME_MS = 1000;
/** Display frames come a little early or late. */
const JITTER_MS = 1;

/** Decides when to sim and when to paint. */
export class Pacing {
  paintWanted = true;
  private paintIntervalMs = 1000 / FASTEST_PAINT_RATE;
  private lastPaintSlotMs = -Infinity;
  private lastFrameMs: number | undefined;
  private simsOwed = 0;

  setPaintRate(rate: unknown): void {
    const perSecond = Number(rate);
    this.paintIntervalMs =
      1000 / (perSecond > 0 ? Math.min(perSecond, FASTEST_PAINT_RATE) : FASTEST_PAINT_RATE);
  }

  takeSims(nowMs: number): number {
    const elapsedMs = Math.max(nowMs - (this.lastFrameMs ?? nowMs), 0);
    this.lastFrameMs = nowMs;
    this.simsOwed += elapsedMs > LONGEST_FRAME_MS ? 1 : (elapsedMs * SIMS_PER_SECOND) / 1000;
    // Without the nudge, rounding would turn an even two sims a frame into ones and threes.
    const due = Math.floor(this.simsOwed + 1e-6);
    this.simsOwed -= due;
    return due;
  }

  takePaint(nowMs: number): boolean {
    const slotMs = this.lastPaintSlotMs + this.paintIntervalMs;
    if (!this.paintWanted || nowMs + JITTER_MS < slotMs) return false;
    // Keeping to the slots holds the average rate when it does not divide the display's.
    this.lastPaintSlotMs = nowMs - slotMs < this.paintIntervalMs ? slotMs : nowMs;
    return true;
  }
}
